// Runs the package under Node. First: wasm-pack build demo-transport --target nodejs
import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { createSession } from "../../pkg/backlot_transport.js";

const post = (session, url, body) => session.fetch(url, { method: "POST", body: JSON.stringify(body) });

test("routes and handlers share state, cookies and a clock that stands still", async () => {
  const routes = {
    "/api/tasks": { collection: "/tasks" },
    "POST /api/login": { status: 303, headers: { location: "/api/me", "set-cookie": "sid=7; Path=/" } },
    "GET /api/slow": { after: "2s", text: "late" },
  };
  const handlers = ({ route, state }) =>
    route("GET /api/me", (request) => Response.json([request.cookies.sid, state.tasks.length]));
  const session = await createSession({ now: "2026-03-02T09:00:00Z", state: { tasks: [] }, routes }, { handlers });
  assert.equal((await post(session, "/api/tasks", { title: "a" })).status, 201);
  assert.deepEqual(await (await post(session, "/api/login", {})).json(), ["7", 1]);
  assert.deepEqual(await session.state("/tasks"), [{ id: 1, title: "a" }]);

  let late;
  void session.fetch("/api/slow").then((reply) => (late = reply));
  await session.advance(1999);
  assert.equal(late, undefined);
  await session.advance("1ms");
  assert.equal(await late.text(), "late");
  assert.equal(new Date(session.now()).toISOString(), "2026-03-02T09:00:02.000Z");
});

test("files, handler modules, sockets and streams work", async () => {
  const routes = { "/api/alphabet": { file: "files/alphabet.txt" }, "/api/events": { stream: [] } };
  const root = fileURLToPath(new URL("../../../fixtures/probes", import.meta.url));
  const session = await createSession({ routes }, { root, overlay: { handlers: "session.js" } });
  assert.equal(await (await session.fetch("/api/alphabet", { headers: { range: "bytes=1-2" } })).text(), "bc");

  const socket = new session.WebSocket("/ws/echo");
  await once(socket, "open");
  socket.send("hello");
  assert.equal((await once(socket, "message"))[0].data, "hello");

  const source = new session.EventSource("/api/events");
  const heard = once(source, "tick");
  await session.emit("/api/events", { event: "tick", data: { n: 1 } });
  assert.equal((await heard)[0].data, '{"n":1}');
  source.close();
  session.close();
});

test("slips are errors", async () => {
  await assert.rejects(createSession({ routes: { "/a": { jsno: 1 } } }), /unknown field `jsno`/);
  const session = await createSession({}, { handlers: ({ route }) => route("/api/boom", () => null.name) });
  await assert.rejects(session.fetch("/api/boon"), /no route answers GET \/api\/boon; the nearest is \/api\/boom/);
  await assert.rejects(session.fetch("/api/boom"), ({ cause }) => /session\.test\.mjs:\d+/.test(cause.message));
});
