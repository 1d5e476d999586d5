// A project's session in Node, so that a peer's mocks come from the same data and handlers as Backlot's.
// It covers only what the benchmark's sessions use.
import { join } from "node:path";

function matcher(pattern) {
  const [, method, path] = /^(?:(\w+) )?(.*)$/.exec(pattern);
  const expression = new RegExp(`^${path.replaceAll(/:(\w+)\??/g, "(?<$1>[^/]+)")}$`);
  return (request) => (!method || method === request.method) && expression.exec(request.url.pathname);
}

function collection(rows, { method, body }, id) {
  if (id === undefined && method === "GET") return { json: rows };
  if (method === "POST") {
    rows.push({ id: Math.max(0, ...rows.map((row) => row.id)) + 1, ...JSON.parse(body) });
    return { status: 201, json: rows.at(-1) };
  }
  const index = rows.findIndex((row) => String(row.id) === id);
  if (method === "PATCH") return { json: Object.assign(rows[index], JSON.parse(body)) };
  if (method === "GET") return { json: rows[index] };
  rows.splice(index, 1);
  return { status: 204 };
}

export class Backend {
  routes = [];
  sockets = new Map();
  peers = new Set();
  refused = new Set();
  requests = [];
  timers = new Set();
  /** Milliseconds that `advance` has skipped. */
  skipped = 0;

  static async start({ session, sessionFolder }) {
    const backend = new Backend();
    const state = structuredClone(session.state ?? {});
    for (const [pattern, reply] of Object.entries(session.routes ?? {}))
      backend.#add(pattern, reply, state, sessionFolder);
    if (session.handlers) backend.#install((await import(join(sessionFolder, session.handlers))).default, state);
    return backend;
  }

  #add(pattern, reply, state, folder) {
    const route = (at, answer) => this.routes.push({ matches: matcher(at), answer });
    if (reply.socket) {
      this.sockets.set(pattern, (peer) => reply.socket.open.forEach(({ send }) => peer.send(JSON.stringify(send))));
    } else if (reply.collection) {
      const answer = (request, { id }) => collection(state[reply.collection.slice(1)], request, id);
      route(pattern, answer);
      route(`${pattern}/:id`, answer);
    } else if (reply.file) route(pattern, () => ({ path: join(folder, reply.file) }));
    else route(pattern, () => ({ json: reply.state ? state[reply.state.slice(1)] : reply.json }));
  }

  #install(handlers, state) {
    handlers({
      state,
      socket: (path, accept) => this.sockets.set(path, accept),
      emit: (to, { data }) => this.emit(to, data),
      after: (delay, callback) => this.#after(Number(/^(\d+)ms$/.exec(delay)[1]), callback),
      route: (pattern, handle) =>
        this.routes.push({
          matches: matcher(pattern),
          async answer({ method, url, body }, params) {
            const response = await handle(new Request(url, { method, body: body || undefined }), params);
            return { status: response.status, contentType: "application/json", body: await response.text() };
          },
        }),
    });
  }

  #after(delay, callback) {
    const timer = {
      due: this.skipped + delay,
      handle: setTimeout(() => timer.fire(), delay),
      fire: () => {
        clearTimeout(timer.handle);
        this.timers.delete(timer);
        callback();
      },
    };
    this.timers.add(timer);
  }

  /** Fires the handlers' timers early: the other half of `page.clock.runFor`. */
  advance(ms) {
    const end = this.skipped + ms;
    for (const timer of this.timers) {
      if (timer.due > end) continue;
      this.skipped = timer.due;
      timer.fire();
    }
    this.skipped = end;
  }

  stop() {
    for (const { handle } of this.timers) clearTimeout(handle);
  }

  /** Gives a reply in the shape that Playwright's `route.fulfill` takes. */
  answer(request) {
    this.requests.push(request);
    for (const { matches, answer } of this.routes) {
      const match = matches(request);
      if (match) return answer(request, match.groups ?? {});
    }
    throw new Error(`no route for ${request.method} ${request.url}`);
  }

  /** Takes the earliest request to `pattern` whose body has the fields of `json`. */
  take(pattern, json = {}) {
    const matches = matcher(pattern);
    const fits = ({ body }) => Object.entries(json).every(([key, value]) => JSON.parse(body)[key] === value);
    const index = this.requests.findIndex((request) => matches(request) && fits(request));
    return index >= 0 && this.requests.splice(index, 1).length > 0;
  }

  /** `peer` has `path`, `send` and `close`; its host calls its `onmessage`. */
  connect(peer) {
    if (this.refused.has(peer.path)) return peer.close();
    this.peers.add(peer);
    this.sockets.get(peer.path)(peer);
  }

  emit(path, data) {
    for (const peer of this.peers) if (peer.path === path) peer.send(JSON.stringify(data));
  }

  drop(path) {
    for (const peer of this.peers) if (peer.path === path && this.peers.delete(peer)) peer.close();
  }
}
