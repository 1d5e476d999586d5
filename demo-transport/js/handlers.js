// One session's handlers: loads them, gives them their context, and knows when they have come to rest.

import { locate } from "./error-position.js";
import { answer } from "./handle-request.js";
import { connect, toFrame } from "./handle-socket.js";
import { NO_BYTES, isBinary, toJson } from "./records.js";
import { SharedState } from "./shared-state.js";

/** @import { Host, HostOptions, Realm } from "./host.js" */
/** @import { Bytes } from "./records.js" */
/** @import { Context } from "./context.js" */

/**
 * A request or socket that a handler is serving.
 * @typedef {object} Served
 * @property {(code: number, reason: string) => void} gone
 * @property {(frame: Bytes, binary: boolean) => void} [message]
 */

/** Resolves in a later task: in Chromium, after every other task that is ready. */
export const nextTask = (() => {
  const { scheduler, setImmediate } = /** @type {any} */ (globalThis);
  if (setImmediate) return () => new Promise(setImmediate);
  if (scheduler?.postTask) {
    const postTask = scheduler.postTask.bind(scheduler);
    return () => postTask(() => {}, { priority: "background" });
  }
  const { port1, port2 } = new MessageChannel();
  /** @type {((value?: unknown) => void)[]} */
  const waiting = [];
  port1.addEventListener("message", () => waiting.shift()?.());
  port1.start();
  return () => new Promise((resolve) => (waiting.push(resolve), port2.postMessage(0)));
})();

/** As in a browser, timers that nest deeper than this wait at least 4 ms. */
const FREE_NESTING = 5;

export class Handlers {
  scope = globalThis;
  /** @type {unknown} */
  state;
  /** @type {Map<number, Served>} */
  served = new Map();
  /** Errors that only mean that a client left, or that were reported already. */
  excused = new WeakSet();
  /** Once a client has left a stream, writing to a closed stream is no fault of the handler's. */
  aStreamWasCancelled = false;
  /** Whether a handler has acted since they last came to rest. */
  isRestless = false;

  #host;
  #options;
  /** @type {Realm | undefined} */
  #realm;
  #closed = false;
  /** @type {Function[]} */
  #callbacks = [];
  /** For their stacks. @type {WeakMap<Function, Error>} */
  #declarations = new WeakMap();
  /** @type {Map<number, () => void>} */
  #timers = new Map();
  #lastTimer = 0;
  #nesting = 0;
  #pending = 0;
  #finished = 0;
  /** Ends the current wait for pending work. */
  #recheck = () => {};

  /**
   * @param {Host} host
   * @param {HostOptions} options
   * @param {number} seed
   */
  constructor(host, options, seed) {
    this.#host = host;
    this.#options = options;
    this.seed = seed;
    this.now = options.engine.now();
  }

  /**
   * @param {string[]} modules
   * @param {string} stateJson
   */
  async load(modules, stateJson) {
    let current = modules[0];
    const loading = async () => {
      const realm = (this.#realm = await this.#options.openRealm(this));
      if (this.#closed) return realm.close();
      this.scope = realm.scope;
      const state = new SharedState(this.scope.JSON, stateJson, (error) => queueMicrotask(() => this.fail(error)));
      this.state = state.root;
      this.#options.engine.shareState(state);
      for (const [position, url] of modules.entries()) {
        const { default: setUp } = await realm.load((current = url));
        if (typeof setUp !== "function") throw new Error("a handlers module must `export default` a function");
        const done = setUp(this.#context(position, state.root));
        if (typeof done?.then === "function") await this.#untilSetUp(done);
      }
    };
    void this.track(loading().catch((error) => this.fail(error, current)));
    await this.rest();
  }

  /**
   * A set-up that waits for the session's clock cannot finish before the session starts.
   * @param {Promise<unknown>} done
   */
  async #untilSetUp(done) {
    const settled = Promise.resolve(done).then(
      () => true,
      (error) => (this.fail(error), true),
    );
    if ((await Promise.race([settled, nextTask()])) !== true && this.#timers.size === 0) await settled;
  }

  close() {
    this.#closed = true;
    this.#realm?.close();
    this.#recheck();
  }

  /**
   * @param {string} kind
   * @param {any} notice
   * @param {Bytes} payload
   */
  handle(kind, notice, payload) {
    if (this.#closed) return;
    this.now = this.#options.engine.now();
    this.#nesting = 0;
    this.isRestless = true;
    const served = this.served.get(notice.id);
    if (kind === "gone") this.served.delete(notice.id);
    const result = this.guard(() => {
      if (kind === "request") return answer(this, this.#callbacks[notice.handler], notice, payload);
      if (kind === "socket") return connect(this, this.#callbacks[notice.handler], notice);
      if (kind === "message") return served?.message?.(payload, notice.binary);
      if (kind === "gone") return served?.gone(notice.code, notice.reason);
      return this.#timers.get(notice.timer)?.();
    });
    // A handler that has dealt with a frame on the spot can take the next one at once.
    return notice.more && !(result instanceof this.scope.Promise) && this.#pending === 0 ? undefined : this.rest();
  }

  /** Resolves once the handlers can do nothing more until the clock moves or the app calls. */
  async rest() {
    for (let seen = -1; !this.#closed && (seen !== this.#finished || this.#pending > 0);) {
      if (seen >= 0 && this.#pending > 0) await new Promise((resolve) => (this.#recheck = () => resolve(undefined)));
      seen = this.#finished;
      await nextTask();
    }
    this.isRestless = false;
  }

  /**
   * Holds the clock until some real work is done.
   * @template T
   * @param {Promise<T>} work
   * @returns {Promise<T>}
   */
  track(work) {
    this.#pending++;
    this.#stir();
    return work.finally(() => {
      this.#pending--;
      this.#finished++;
      this.#recheck();
    });
  }

  /** Sends what is ready and lets other tasks run, without counting as rest. */
  breathe() {
    this.#host.flush();
    return this.track(nextTask());
  }

  #stir() {
    this.isRestless = true;
    this.#host.wake();
  }

  /**
   * Sends a `FromHandler` message to the engine, and throws if the engine objects.
   * @param {object} message
   * @param {Bytes} payload
   */
  tell(message, payload = NO_BYTES) {
    if (this.#closed) return;
    const objection = this.#options.engine.tell(toJson(message), payload);
    if (objection) throw this.slip(objection);
    this.#stir();
  }

  /**
   * @param {string} kind An `Output` variant.
   * @param {object} fields
   * @param {Bytes} [payload]
   */
  output(kind, fields, payload) {
    this.tell({ output: { [kind]: fields } }, payload);
  }

  /**
   * Runs a handler's code, and fails the case if it throws or rejects.
   * @param {() => any} code
   */
  guard(code) {
    try {
      const result = code();
      result?.catch?.((/** @type {unknown} */ error) => this.fail(error));
      return result;
    } catch (error) {
      return this.fail(error);
    }
  }

  /**
   * An error of the handlers' own realm, since only that has their lines in its stack.
   * @param {string} message
   */
  slip(message) {
    return new this.scope.TypeError(message);
  }

  /** @param {string} text */
  #parseDuration(text) {
    try {
      return this.#options.parseDuration(text);
    } catch (cause) {
      throw this.slip(/** @type {Error} */ (cause).message);
    }
  }

  /**
   * Fails the case.
   * @param {any} error
   * @param {string | Function} [source] The module or handler to point at if the error has no position.
   */
  fail(error, source) {
    if (this.#closed || this.excused.has(error)) return;
    if (this.aStreamWasCancelled && /readable stream.*closed|closed readable stream/.test(error?.message)) return;
    if (Object(error) === error) this.excused.add(error);
    const fallback =
      typeof source === "function" ? locate(this.#declarations.get(source)) : { url: source, line: null };
    const { url = null, line = null } = locate(error) ?? fallback ?? {};
    const isError = typeof error?.message === "string";
    const message = isError ? `${error.name}: ${error.message}` : `a handler threw ${describe(error)}`;
    this.output("error", { message, url, line });
  }

  /**
   * @param {() => unknown} callback
   * @param {number} delay
   * @param {boolean} repeats
   */
  setTimer(callback, delay, repeats = false) {
    const timer = ++this.#lastTimer;
    let nesting = this.#nesting;
    const arm = () => {
      const floor = nesting++ > FREE_NESTING ? 4 : 0;
      this.tell({ set_timer: { timer, delay: Math.min(Math.max(Math.trunc(delay) || 0, floor), 2 ** 48) } });
    };
    this.#timers.set(timer, () => {
      this.#nesting = nesting;
      if (!repeats) this.#timers.delete(timer);
      this.guard(callback);
      if (this.#timers.has(timer)) arm();
    });
    arm();
    return timer;
  }

  /** @param {number | undefined} timer */
  clearTimer(timer) {
    if (timer !== undefined && this.#timers.delete(timer)) this.tell({ clear_timer: { timer } });
  }

  /**
   * @param {number} module
   * @param {any} state
   * @returns {Context}
   */
  #context(module, state) {
    /** @param {boolean} socket */
    const register =
      (socket) =>
      (/** @type {string} */ pattern, /** @type {Function} */ callback, options = {}) => {
        if (typeof callback !== "function") throw this.slip(`the handler for ${pattern} must be a function`);
        this.tell({ route: { ...options, handler: this.#callbacks.length, module, pattern, socket } });
        this.#callbacks.push(callback);
        this.#declarations.set(callback, this.slip("declared here"));
      };
    /**
     * @param {string | number} duration
     * @param {() => unknown} [callback]
     * @returns {any}
     */
    const after = (duration, callback) => {
      const delay = typeof duration === "number" ? duration : this.#parseDuration(String(duration));
      if (!callback) return new this.scope.Promise((resolve) => this.setTimer(() => resolve(undefined), delay));
      const timer = this.setTimer(callback, delay);
      return () => this.clearTimer(timer);
    };
    /** @type {Context["emit"]} */
    const emit = (to, message) => {
      const { data, event, id, ...others } = message;
      if (typeof message !== "object" || Object.keys(others).length > 0) {
        throw this.slip("emit takes { data, event, id }: put what you send under `data`");
      }
      const binary = isBinary(data);
      const text = binary || data === undefined ? undefined : typeof data === "string" ? data : JSON.stringify(data);
      this.tell({ emit: { to, event, id: id?.toString(), data: text, binary } }, binary ? toFrame(data) : NO_BYTES);
    };
    return { route: register(false), socket: register(true), state, emit, after, now: () => this.now };
  }
}

/**
 * A value as a console would print it, roughly.
 * @param {any} value
 */
export function describe(value) {
  if (typeof value !== "object" || value === null) return String(value);
  try {
    return typeof value.stack === "string" ? value.stack : JSON.stringify(value);
  } catch {
    return Object.prototype.toString.call(value);
  }
}
