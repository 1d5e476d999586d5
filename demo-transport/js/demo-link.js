// A static demo page's link to its session, and what it keeps between visits.

import { cookiesFor, parseSetCookie, withCookie } from "./client-cookies.js";
import { endsExchange } from "./records.js";
import { SharedState } from "./shared-state.js";

/** @import { Listener, Open } from "./backend.js" */
/** @import { Site } from "./demo-site.js" */

export class DemoLink {
  #root;
  #key;
  #siteId;
  /** @type {MessagePort | Worker} */
  #port;
  /** @type {Map<number, Listener>} */
  #listeners = new Map();
  #lastId = 0;
  /** A copy, to save at once when the page goes. @type {SharedState | undefined} */
  #state;
  #setItem = Storage.prototype.setItem;
  #isResetting = false;

  /**
   * @param {URL} root
   * @param {Site} site
   */
  constructor(root, site) {
    this.#root = root;
    this.#key = `backlot ${root.pathname}`;
    this.#siteId = site.id;
    const { generation = 0, state, visited } = this.#read();
    const script = new URL("backlot/demo-worker.js", root);
    const options = /** @type {WorkerOptions} */ ({
      type: "module",
      name: `${site.id} ${generation}`,
      extendedLifetime: true,
    });
    this.#port = globalThis.SharedWorker ? new SharedWorker(script, options).port : new Worker(script, options);
    this.#port.onmessage = ({ data }) => this.#receive(data);
    this.#port.postMessage({ kind: "hello", fields: { state } });

    this.#noteWhatTheAppStores();
    if (!visited) for (const [key, value] of Object.entries(site.storage)) localStorage.setItem(key, value);
    this.#save({ visited: true });
    document.addEventListener("visibilitychange", () => this.#saveState());
    addEventListener("pagehide", () => {
      this.#saveState();
      this.#port.postMessage({ kind: "goodbye" });
    });
    // A page back from the history's cache has lost its streams and sockets.
    addEventListener("pageshow", (event) => event.persisted && location.reload());
  }

  /** @type {Open} */
  open = (kind, fields, payload, listener) => {
    const id = ++this.#lastId;
    this.#listeners.set(id, listener);
    this.#port.postMessage({ kind, id, fields, payload });
    return (next, more, bytes) => {
      if (next === "gone") this.#listeners.delete(id);
      this.#port.postMessage({ kind: next, id, fields: more, payload: bytes });
    };
  };

  /** @param {URL} url */
  readCookies = (url) => {
    const visible = url.origin === location.origin && document.cookie ? document.cookie.split("; ") : [];
    return [...cookiesFor(this.#read().cookies ?? [], url, Date.now()), ...visible];
  };

  /**
   * A cookie that the app's scripts could read becomes a real one, for the demo's folder.
   * @param {string} line
   * @param {URL} url
   */
  writeCookie = (line, url) => {
    const cookie = parseSetCookie(line, url, Date.now());
    const { name, value, path, expires, httpOnly } = cookie;
    const saved = this.#read();
    if (httpOnly || path !== "/" || url.origin !== location.origin) {
      return this.#save({ cookies: withCookie(saved.cookies ?? [], cookie) });
    }
    const end = expires === null ? "" : `; expires=${new Date(expires).toUTCString()}`;
    document.cookie = `${name}=${value}; path=${this.#root.pathname}${end}`;
    const cookies = withCookie(saved.cookies ?? [], cookie).slice(0, -1);
    this.#save({ cookies, cookieNames: [...new Set(saved.cookieNames).add(name)] });
  };

  /** Starts every tab again from the session as written. Other sites' storage on this origin is left alone. */
  reset() {
    const { generation = 0, keys = [], cookieNames = [] } = this.#read();
    for (const key of keys) for (const storage of [localStorage, sessionStorage]) storage.removeItem(key);
    for (const name of cookieNames) document.cookie = `${name}=; path=${this.#root.pathname}; max-age=0`;
    localStorage.removeItem(this.#key);
    this.#save({ generation: generation + 1 });
    this.#isResetting = true;
    this.#port.postMessage({ kind: "reset" });
  }

  /** @param {{ kind: string, id?: number, fields: any, payload: any }} message */
  #receive({ kind, id, fields, payload }) {
    if (id !== undefined) {
      const listener = this.#listeners.get(id);
      if (endsExchange(kind, fields)) this.#listeners.delete(id);
      listener?.(kind, fields, payload);
    } else if (kind === "reset") {
      this.#isResetting = true;
      location.reload();
    } else if (kind === "value") this.#state = new SharedState(JSON, JSON.stringify(fields.value), console.error);
    else if (kind === "state") for (const change of fields.patch) this.#state?.apply(JSON.stringify(change));
    else if (kind === "error")
      console.error(`Backlot: ${fields.message}`, fields.url ? `${fields.url}:${fields.line}` : "");
    else if (kind === "log") console.log(fields.text);
  }

  #noteWhatTheAppStores() {
    const setItem = this.#setItem;
    const note = (/** @type {string} */ key) => this.#save({ keys: [...new Set(this.#read().keys).add(key)] });
    const noted = new Set();
    Storage.prototype.setItem = function (key, value) {
      setItem.call(this, key, value);
      if (noted.size < noted.add(key).size) note(String(key));
    };
  }

  #saveState() {
    if (this.#state) this.#save({ state: this.#state.root });
  }

  /** What is saved, or nothing if it belongs to another build of the session. */
  #read() {
    try {
      const saved = JSON.parse(localStorage.getItem(this.#key) ?? "{}");
      return saved.id === this.#siteId ? saved : {};
    } catch {
      return {};
    }
  }

  /** @param {object} changes */
  #save(changes) {
    if (this.#isResetting) return;
    try {
      this.#setItem.call(localStorage, this.#key, JSON.stringify({ ...this.#read(), ...changes, id: this.#siteId }));
    } catch {
      // With storage full or forbidden, the demo still works, but forgets sooner.
    }
  }
}
