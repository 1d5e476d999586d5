// Runs a static demo's session, for all its tabs where the browser has shared workers.

import { Backend } from "./backend.js";
import init, { Engine, parseDuration } from "./engine.js";
import { enclose } from "./realm.js";
import { endsExchange } from "./records.js";

/** @import { Sender } from "./backend.js" */

const worker = /** @type {any} */ (globalThis);
/** @type {Set<MessagePort>} */
const tabs = new Set();
const broadcast = (/** @type {object} */ message) => tabs.forEach((tab) => tab.postMessage(message));
const session = fetch(new URL("session.json", import.meta.url), { cache: "no-cache" }).then((reply) => reply.json());
const compiled = init();

/** @type {Promise<Backend> | undefined} */
let started;

/**
 * Gives `target` the contents of `saved` in place, since handlers may hold parts of it.
 * @param {any} target
 * @param {any} saved
 */
function restore(target, saved) {
  const alike = Object(target) === target && Object(saved) === saved && Array.isArray(target) === Array.isArray(saved);
  if (!alike) return saved;
  if (Array.isArray(target)) target.length = saved.length;
  for (const key of Object.keys(target)) if (!Object.hasOwn(saved, key)) delete target[key];
  for (const key of Object.keys(saved)) if (key !== "__proto__") target[key] = restore(target[key], saved[key]);
  return target;
}

/** @param {object | undefined} savedState */
async function start(savedState) {
  const [{ project, overlay, handlers }] = await Promise.all([session, compiled]);
  /** @type {import("./host.js").HostOptions["openRealm"]} */
  const openRealm = async (owner) => {
    enclose(worker, owner);
    return { scope: worker, load: (url) => import(new URL(url, import.meta.url).href), close() {} };
  };
  const backend = new Backend({ engine: new Engine(), parseDuration, openRealm }, undefined, (kind, fields) =>
    broadcast({ kind, fields }),
  );
  if (savedState && handlers.length === 0) {
    project.state = savedState;
    delete overlay?.state;
  }
  // Not the same seed each time, or a new random id would repeat one in the saved state.
  const [seed] = crypto.getRandomValues(new Uint32Array(1));
  await backend.call({ start: { project, overlay, handlers, seed, origin: location.origin, report_state: true } });
  if (savedState) restore(backend.host.handlers?.state, savedState);
  return backend;
}

/** @param {MessagePort} tab */
function attend(tab) {
  /** @type {Map<number, Sender>} */
  const exchanges = new Map();
  tab.addEventListener("message", async ({ data: { kind, id, fields, payload } }) => {
    // The tabs come back to a worker with a new name, and this one ends when the last has left.
    if (kind === "reset") return broadcast({ kind });
    if (kind === "hello") tabs.add(tab);
    const backend = await (started ??= start(fields.state));
    if (kind === "hello") await backend.call({ read: { pointer: "" } });
    else if (kind === "goodbye") {
      tabs.delete(tab);
      exchanges.forEach((send) => send("gone", { code: 1001, reason: "" }));
      exchanges.clear();
    } else if (kind === "request" || kind === "socket_open") {
      let over = false;
      const send = backend.open(kind, fields, payload, (output, more, bytes) => {
        if ((over = endsExchange(output, more))) exchanges.delete(id);
        tab.postMessage({ kind: output, id, fields: more, payload: bytes }, [bytes.buffer]);
      });
      if (!over) exchanges.set(id, send);
    } else {
      exchanges.get(id)?.(kind, fields, payload);
      if (kind === "gone") exchanges.delete(id);
    }
  });
  tab.start?.();
}

if ("onconnect" in worker)
  worker.addEventListener("connect", (/** @type {MessageEvent} */ event) => attend(event.ports[0]));
else attend(worker);
