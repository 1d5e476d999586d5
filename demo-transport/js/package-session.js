// The package's `createSession`: a session in the caller's own realm, for unit tests.

import { Backend } from "./backend.js";
import { cookiesFor, parseSetCookie, withCookie } from "./client-cookies.js";
import { createFetch } from "./client-fetch.js";
import { createWebSocket } from "./client-socket.js";
import { nextTask } from "./handlers.js";

/** @import { Cookie } from "./client-cookies.js" */
/** @import { Surroundings } from "./client-fetch.js" */
/** @import { HostOptions } from "./host.js" */
/** @import { Session, SessionOptions } from "./context.js" */

/** @param {string} name */
const nodeModule = (name) => /** @type {any} */ (globalThis).process.getBuiltinModule(name);

/**
 * @param {Pick<HostOptions, "engine" | "parseDuration"> & { startTime: (specs: string) => number }} wasm
 * @param {any} project
 * @param {SessionOptions} options
 * @returns {Promise<Session>}
 */
export async function startSession(wasm, project, options = {}) {
  const { overlay = null, origin = "https://localhost", root = ".", clock = "manual" } = options;
  let now = wasm.startTime(JSON.stringify([project, overlay]));
  const time = () => (clock === "real" ? Date.now() : now);
  const inRoot = (/** @type {string} */ path) => nodeModule("node:path").resolve(root, path);
  const modules = [options.handlers ?? [project.handlers, /** @type {any} */ (overlay)?.handlers]]
    .flat()
    .filter(Boolean);
  /** The query gives each session its own copy of a module's variables. */
  const importFile = (/** @type {string} */ path) =>
    import(`${nodeModule("node:url").pathToFileURL(inRoot(path))}?${Math.random()}`);
  /** @param {string} position */
  const load = async (position) => {
    const module = modules[Number(position)];
    return typeof module === "function" ? { default: module } : importFile(module);
  };

  /** @type {Error[]} */
  const errors = [];
  /** @type {unknown} */
  let lastRead;
  const openRealm = async () => ({ scope: globalThis, load, close() {} });
  const backend = new Backend({ ...wasm, openRealm }, clock === "real" ? undefined : time, (kind, fields) => {
    if (kind === "value") lastRead = fields.value;
    if (kind === "error")
      errors.push(new Error(fields.line ? `${fields.message} at ${fields.url}:${fields.line}` : fields.message));
  });
  const raise = () => {
    if (errors.length > 0) throw errors.splice(0)[0];
  };
  const call = (/** @type {unknown} */ input) => backend.call(input).then(raise);

  /** @type {Cookie[]} */
  let jar = [];
  /** @type {Surroundings} */
  const around = {
    open: backend.open,
    origin,
    resolve: (url) => new URL(url, origin),
    sessionUrl: (url) => (url.origin === origin ? url.pathname + url.search : url.href),
    readCookies: (url) => cookiesFor(jar, url, time()),
    writeCookie: (line, url) => void (jar = withCookie(jar, parseSetCookie(line, url, time()))),
    readFile: async (path) => new Blob([await nodeModule("node:fs").promises.readFile(inRoot(path))]),
    failure: () => errors.shift(),
    async unrouted({ method, url }, { nearest }) {
      throw new TypeError(
        `no route answers ${method} ${around.sessionUrl(url)}${nearest ? `; the nearest is ${nearest}` : ""}`,
      );
    },
  };
  const fetch = createFetch(around);
  /** Lets what either side has just sent arrive. */
  const caughtUp = () => nextTask().then(nextTask);

  await call({ start: { project, overlay, handlers: Object.keys(modules), seed: 0, origin, report_state: false } });
  return {
    fetch,
    WebSocket: createWebSocket(around),
    EventSource: createEventSource(fetch, setTimeout, clearTimeout, origin),
    now: time,
    async advance(duration) {
      await caughtUp();
      now += typeof duration === "number" ? Math.max(Math.round(duration), 0) : wasm.parseDuration(duration);
      await call("advance");
      await caughtUp();
    },
    emit: (to, { data = null, event, id }) =>
      caughtUp()
        .then(() => call({ emit: { to, data, event, id: id?.toString() } }))
        .then(caughtUp),
    overlay: (spec) => caughtUp().then(() => call({ overlay: { spec } })),
    state: (pointer = "") =>
      caughtUp()
        .then(() => call({ read: { pointer } }))
        .then(() => lastRead),
    close() {
      backend.close();
      raise();
    },
  };
}
