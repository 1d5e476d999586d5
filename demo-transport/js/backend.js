// A session for hosts that have no server: it numbers calls and exchanges, and hands each output to its owner.

import { Host, realClock } from "./host.js";
import { NO_BYTES, decode, encode, endsExchange } from "./records.js";

/** @import { HostOptions } from "./host.js" */
/** @import { Bytes } from "./records.js" */

/**
 * Takes one `Output` of `wire.rs`: its variant, its fields and its payload.
 * @typedef {(kind: string, fields: any, payload: Bytes) => void} Listener
 *
 * Takes the further `Input`s of one exchange.
 * @typedef {(kind: "socket_message" | "gone", fields: object, payload?: Bytes) => void} Sender
 *
 * Begins an exchange.
 * @typedef {(kind: "request" | "socket_open", fields: object, payload: Bytes, listener: Listener) => Sender} Open
 */

export class Backend {
  /** When the session next has something to do. @type {number | null} */
  deadline = null;
  host;
  #time;
  #onEvent;
  #seq = 0;
  #lastId = 0;
  /** @type {Map<number, Listener>} */
  #listeners = new Map();
  /** @type {Map<number, (value?: unknown) => void>} */
  #waiting = new Map();
  /** @type {any} */
  #timer;

  /**
   * @param {Omit<HostOptions, "send">} options
   * @param {(() => number) | undefined} time The session's clock. Without one it follows the real clock.
   * @param {Listener} onEvent Gets the outputs that belong to no exchange.
   */
  constructor(options, time, onEvent) {
    this.host = new Host({ ...options, send: (outputs) => this.#receive(outputs) });
    this.#time = time;
    this.#onEvent = onEvent;
  }

  /**
   * Resolves once the session has done all that an input asks.
   * @param {unknown} input
   * @param {Bytes} payload
   */
  call(input, payload = NO_BYTES) {
    const seq = ++this.#seq;
    const done = new Promise((resolve) => this.#waiting.set(seq, resolve));
    this.host.push(encode({ seq, now: this.#time?.() ?? realClock.now(), input }, payload));
    return done;
  }

  /** @type {Open} */
  open = (kind, fields, payload, listener) => {
    const id = ++this.#lastId;
    this.#listeners.set(id, listener);
    void this.call({ [kind]: { ...fields, id } }, payload);
    return (next, more, bytes) => {
      if (next === "gone") this.#listeners.delete(id);
      void this.call({ [next]: { ...more, id } }, bytes);
    };
  };

  /** Cuts every exchange and stops the clock. */
  close() {
    realClock.cancel(this.#timer);
    this.host.handlers?.close();
    for (const listener of this.#listeners.values()) listener("abort", {}, NO_BYTES);
    this.#listeners.clear();
  }

  /** @param {Bytes} outputs */
  #receive(outputs) {
    const records = [...decode(outputs)];
    // The state first, so that whoever keeps a copy has it before the app can act on a reply.
    for (const [kind, fields, payload] of records) {
      if (kind === "idle") this.#idle(fields.seq, fields.deadline);
      else if (!("id" in fields)) this.#onEvent(kind, fields, payload);
    }
    for (const [kind, fields, payload] of records) {
      const listener = this.#listeners.get(fields.id);
      if (endsExchange(kind, fields)) this.#listeners.delete(fields.id);
      listener?.(kind, fields, payload.slice());
    }
  }

  /**
   * @param {number} seq
   * @param {number | null} deadline
   */
  #idle(seq, deadline) {
    this.deadline = deadline;
    for (const [waiter, resolve] of this.#waiting) {
      if (waiter > seq) break;
      this.#waiting.delete(waiter);
      resolve();
    }
    realClock.cancel(this.#timer);
    if (this.#time || deadline === null) return;
    this.#timer = realClock.wait(() => this.call("advance"), Math.min(deadline - realClock.now(), 2 ** 31 - 1));
  }
}
