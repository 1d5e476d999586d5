// Drives the engine: feeds it calls, runs the handlers that it asks for, and sends on its outputs.

import { Handlers } from "./handlers.js";
import { decode, encode, toText } from "./records.js";

/** @import { Bytes } from "./records.js" */
/** @import { Engine } from "./engine.js" */

/**
 * Where one session's handlers run.
 * @typedef {object} Realm
 * @property {typeof globalThis} scope
 * @property {(url: string) => Promise<any>} load Imports a module there.
 * @property {() => void} close
 *
 * @typedef {object} HostOptions
 * @property {Engine} engine
 * @property {(text: string) => number} parseDuration
 * @property {(outputs: Bytes) => void} send
 * @property {(handlers: Handlers) => Promise<Realm>} openRealm
 */

// Taken now, because handlers may be given the session's own clock in this same global.
export const realClock = { now: Date.now, wait: setTimeout.bind(globalThis), cancel: clearTimeout.bind(globalThis) };
/** The changes to a large state are reported once the session has been quiet for this long. */
const QUIET_MS = 20;
/** In a long run of notices, outputs go out this often, so that both sides work at once. */
const NOTICES_PER_SEND = 64;

export class Host {
  /** @type {Handlers | undefined} */
  handlers;
  #options;
  #running = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #stateTimer;

  /** @param {HostOptions} options */
  constructor(options) {
    this.#options = options;
  }

  /** @param {Bytes} calls */
  push(calls) {
    // Closing ends any wait for the last session's handlers.
    if (this.#options.engine.push(calls)) this.handlers?.close();
    this.wake();
  }

  /** Runs the engine, unless it is running. Never does so inside a handler's own call. */
  wake() {
    if (this.#running) return;
    this.#running = true;
    this.#run().catch((cause) => {
      const message = `the session engine broke down: ${cause}`;
      this.#options.send(encode({ error: { message, url: null, line: null } }));
    });
  }

  flush() {
    const outputs = this.#options.engine.takeOutputs();
    if (outputs.length > 0) this.#options.send(outputs);
  }

  async #run() {
    const { engine } = this.#options;
    try {
      realClock.cancel(this.#stateTimer);
      do {
        if (this.handlers?.isRestless) await this.handlers.rest();
        for (let count = 1, record; (record = engine.run()); count++) {
          const [[kind, notice, payload]] = decode(record);
          if (kind === "load") await this.#load(notice.handlers, notice.seed, payload);
          else await this.handlers?.handle(kind, notice, payload);
          if (count % NOTICES_PER_SEND === 0) this.flush();
        }
      } while (this.handlers?.isRestless);
    } finally {
      this.#running = false;
    }
    if (engine.owesState()) this.#stateTimer = realClock.wait(() => (engine.flushState(), this.flush()), QUIET_MS);
    this.flush();
  }

  /**
   * @param {string[]} modules
   * @param {number} seed
   * @param {Bytes} state
   */
  async #load(modules, seed, state) {
    this.handlers?.close();
    this.handlers = modules.length > 0 ? new Handlers(this, this.#options, seed) : undefined;
    await this.handlers?.load(modules, toText(state));
  }
}
