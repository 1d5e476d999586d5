// Gives a request to its handler and relays the reply.

import { NO_BYTES, isBinary, toBytes } from "./records.js";
import { bodySource, serverSide } from "./server-side.js";

/** @import { Handlers } from "./handlers.js" */
/** @import { Bytes } from "./records.js" */

/** A stream that sends this much while the clock stands still is taken to be endless. */
const MOST_BYTES_AT_ONCE = 512 * 1024 * 1024;
const MOST_CHUNKS_AT_ONCE = 200_000;
const CHUNKS_PER_BREATH = 256;
const BYTES_PER_BREATH = 1024 * 1024;

/**
 * Header values are bytes, which the web's `Headers` holds one to a character.
 * @param {[string, string][]} headers
 * @returns {[string, string][]}
 */
export const asByteStrings = (headers) =>
  headers.map(([name, value]) => [
    name,
    value.replace(/[\u0100-\u{10ffff}]/gu, (c) => String.fromCharCode(...toBytes(c))),
  ]);

/**
 * @param {Handlers} handlers
 * @param {Function} callback
 * @param {{ id: number, method: string, url: string, headers: [string, string][], params: [string, string][] }} notice
 * @param {Bytes} body
 */
export async function answer(handlers, callback, { id, method, url, headers, params }, body) {
  const { scope } = handlers;
  const client = new scope.AbortController();
  handlers.served.set(id, {
    gone() {
      const reason = new scope.DOMException("The client went away.", "AbortError");
      handlers.excused.add(reason);
      client.abort(reason);
    },
  });
  const { Request } = serverSide(handlers);
  let declined = false;
  try {
    const init = {
      method,
      headers: asByteStrings(headers),
      body: body.length > 0 ? body : null,
      signal: client.signal,
    };
    let response;
    try {
      response = await callback(new Request(url, init), Object.fromEntries(params));
    } catch (thrown) {
      if (!isResponse(thrown)) throw thrown;
      response = thrown;
    }
    declined = response === undefined;
    if (declined) return;
    if (!isResponse(response)) {
      throw new TypeError(`the handler for ${method} ${url} must return a Response, such as Response.json(value)`);
    }
    await relay(handlers, id, response, client.signal);
  } catch (error) {
    handlers.fail(error, callback);
    handlers.output("abort", { id });
  } finally {
    handlers.served.delete(id);
    if (declined) handlers.tell({ decline: { id } });
  }
}

/**
 * @param {unknown} value
 * @returns {value is Response}
 */
const isResponse = (value) => Object.prototype.toString.call(value) === "[object Response]";

/**
 * @param {Handlers} handlers
 * @param {number} id
 * @param {Response} response
 * @param {AbortSignal} client
 */
async function relay(handlers, id, response, client) {
  if (response.type === "error") return handlers.output("abort", { id });
  if (response.bodyUsed) throw new TypeError("this Response was already read; make a new one for each request");
  const head = { id, status: response.status, headers: [...response.headers] };
  const source = bodySource(response);
  if (source === "stream" && response.body) {
    handlers.output("reply", { ...head, open: true });
    return pump(handlers, id, response.body.getReader(), client);
  }
  const whole = source === "opaque" ? await response.arrayBuffer() : source === "stream" ? NO_BYTES : source.whole;
  handlers.output("reply", { ...head, open: false }, toBytes(whole));
}

/**
 * @param {Handlers} handlers
 * @param {number} id
 * @param {ReadableStreamDefaultReader<unknown>} reader
 * @param {AbortSignal} client
 */
async function pump(handlers, id, reader, client) {
  const cancel = () => {
    handlers.aStreamWasCancelled = true;
    handlers.guard(() => reader.cancel(client.reason));
  };
  if (client.aborted) return cancel();
  client.addEventListener("abort", cancel);
  let burst = { now: handlers.now, chunks: 0, bytes: 0, breathAt: BYTES_PER_BREATH };
  for (let read; !(read = await reader.read()).done;) {
    if (typeof read.value !== "string" && !isBinary(read.value)) {
      throw new TypeError("a streamed reply is made of strings or bytes");
    }
    const chunk = toBytes(read.value);
    handlers.output("chunk", { id }, chunk);
    if (burst.now !== handlers.now) burst = { now: handlers.now, chunks: 0, bytes: 0, breathAt: BYTES_PER_BREATH };
    if (++burst.chunks > MOST_CHUNKS_AT_ONCE || (burst.bytes += chunk.length) > MOST_BYTES_AT_ONCE) {
      throw new RangeError("a streamed reply never pauses: it passed 200,000 chunks or 512 MB; await after(...) in it");
    }
    if (burst.chunks % CHUNKS_PER_BREATH === 0 || burst.bytes > burst.breathAt) {
      burst.breathAt = burst.bytes + BYTES_PER_BREATH;
      await handlers.breathe();
    }
  }
  handlers.output("end", { id });
}
