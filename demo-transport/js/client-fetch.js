// `fetch`, answered by a session with no network between.

import { NO_BYTES, toText } from "./records.js";

/** @import { Open } from "./backend.js" */
/** @import { Bytes } from "./records.js" */

/**
 * What a client needs from its surroundings.
 * @typedef {object} Surroundings
 * @property {Open} open
 * @property {string} origin The app's.
 * @property {(url: string | URL) => URL} resolve
 * @property {(url: URL) => string} sessionUrl The URL as the session knows it.
 * @property {(url: URL) => string[]} readCookies
 * @property {(line: string, url: URL) => void} writeCookie
 * @property {(path: string) => Promise<Blob>} readFile
 * @property {(hop: Hop, why: { owned: boolean, nearest: string | null }) => Promise<Response>} unrouted
 * @property {() => unknown} [failure] Why a request was just cut, if that is known.
 *
 * One request, before or after a redirect.
 * @typedef {{ method: string, url: URL, headers: Headers, body: Bytes }} Hop
 */

const MOST_REDIRECTS = 20;
const NO_BODY_STATUSES = [204, 205, 304];
const REDIRECT_STATUSES = [301, 302, 303, 307, 308];
const { Request: ClientRequest, Response: ClientResponse, fetch: platformFetch } = globalThis;

/**
 * A header holds one byte to a character, which a server reads as UTF-8.
 * @param {[string, string]} header
 */
const asText = ([name, value]) => [name, toText(Uint8Array.from(value, (byte) => byte.charCodeAt(0)))];

/** @param {unknown} [cause] */
const networkError = (cause) => new TypeError("Failed to fetch", cause === undefined ? undefined : { cause });

/**
 * @param {Surroundings} around
 * @returns {typeof globalThis.fetch}
 */
export function createFetch(around) {
  return async function fetch(input, init = undefined) {
    const request = new ClientRequest(input instanceof ClientRequest ? input : around.resolve(input), init);
    if (!request.url.startsWith("http")) return platformFetch(request);
    const { method, signal } = request;
    const body = method === "GET" || method === "HEAD" ? NO_BYTES : new Uint8Array(await request.arrayBuffer());
    let hop = { method, url: new URL(request.url.split("#")[0]), headers: new Headers(request.headers), body };
    for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      signal.throwIfAborted();
      const response = await exchange(around, hop, request);
      const location = REDIRECT_STATUSES.includes(response.status) ? response.headers.get("location") : null;
      const type = hop.url.origin === around.origin ? "basic" : "cors";
      if (location === null) return labelled(response, { url: hop.url.href, redirected: redirects > 0, type });
      if (request.redirect === "error") break;
      if (request.redirect === "manual") {
        const hidden = { url: hop.url.href, type: "opaqueredirect", status: 0, ok: false, location };
        return labelled(new ClientResponse(), hidden);
      }
      hop = redirected(hop, response.status, new URL(location, hop.url));
    }
    throw networkError();
  };
}

/**
 * Gives a response the properties that only a browser can set.
 * @param {Response} response
 * @param {object} properties
 * @returns {Response}
 */
function labelled(response, properties) {
  const clone = () => labelled(ClientResponse.prototype.clone.call(response), properties);
  for (const [name, value] of Object.entries({ ...properties, clone })) {
    Object.defineProperty(response, name, { value, configurable: true });
  }
  return response;
}

/**
 * @param {Hop} hop
 * @param {number} status
 * @param {URL} url
 * @returns {Hop}
 */
function redirected(hop, status, url) {
  if (url.origin !== hop.url.origin) hop.headers.delete("authorization");
  const becomesGet = status === 303 ? hop.method !== "HEAD" : status < 303 && hop.method === "POST";
  if (becomesGet) hop.headers.delete("content-type");
  return becomesGet ? { ...hop, url, method: "GET", body: NO_BYTES } : { ...hop, url };
}

/**
 * @param {Surroundings} around
 * @param {Hop} hop
 * @param {Request} request
 * @returns {Promise<Response>}
 */
function exchange(around, hop, { signal, credentials }) {
  const { method, url } = hop;
  const isOwn = url.origin === around.origin;
  const hasCookies = credentials === "include" || (credentials === "same-origin" && isOwn);
  const headers = new Headers(hop.headers);
  const cookies = hasCookies ? around.readCookies(url) : [];
  if (cookies.length > 0 && !headers.has("cookie")) headers.set("cookie", cookies.join("; "));
  if (!headers.has("accept")) headers.set("accept", "*/*");
  if (!isOwn || (method !== "GET" && method !== "HEAD")) headers.set("origin", around.origin);

  return new Promise((resolve, reject) => {
    /** @type {ReadableStreamDefaultController | undefined} */
    let stream;
    const leave = () => send("gone", { code: 1006, reason: "" });
    const fail = (/** @type {unknown} */ error) => (stream?.error(error), reject(error));
    const onAbort = () => (leave(), fail(signal.reason));
    /** @type {(fields: any, body: BodyInit) => Response} */
    const respond = ({ status, headers: lines }, body) => {
      for (const [name, line] of lines) if (name === "set-cookie" && hasCookies) around.writeCookie(line, url);
      return new ClientResponse(method === "HEAD" || NO_BODY_STATUSES.includes(status) ? null : body, {
        status,
        headers: lines,
      });
    };
    signal.addEventListener("abort", onAbort);
    const start = { method, url: around.sessionUrl(url), headers: Array.from(headers, asText) };
    const send = around.open("request", start, hop.body, (kind, fields, payload) => {
      if (kind === "reply" && fields.open) {
        resolve(
          respond(fields, new ReadableStream({ start: (controller) => void (stream = controller), cancel: leave })),
        );
      } else if (kind === "reply") resolve(respond(fields, payload));
      else if (kind === "file")
        resolve(around.readFile(fields.path).then((file) => respond(...partOf(file, fields, headers))));
      else if (kind === "unrouted") resolve(around.unrouted(hop, fields));
      else if (kind === "end") stream?.close();
      else if (kind === "abort") {
        const error = networkError(around.failure?.());
        // An error empties a stream's queue, so the reader first gets a turn at what came before it.
        setTimeout(() => fail(error));
      }
      if (stream && payload.length > 0) stream.enqueue(payload);
      if (kind !== "routed" && kind !== "chunk" && !fields.open) signal.removeEventListener("abort", onAbort);
    });
  });
}

/**
 * The head and body that answer a request for a file, or for a range of it.
 * @param {Blob} file
 * @param {{ status: number, headers: [string, string][] }} head
 * @param {Headers} asked
 * @returns {[object, Blob]}
 */
function partOf(file, { status, headers }, asked) {
  /** @type {(code: number, body: Blob, range?: string) => [object, Blob]} */
  const answerWith = (code, body, range) => {
    const extra = {
      "accept-ranges": "bytes",
      "content-length": String(body.size),
      ...(range && { "content-range": range }),
    };
    return [{ status: code, headers: [...headers, ...Object.entries(extra)] }, body];
  };
  const [, first, last] = (status === 200 && /^bytes=(\d*)-(\d*)$/.exec(asked.get("range") ?? "")) || [];
  if (!first && !last) return answerWith(status, file);
  const from = first ? Number(first) : Math.max(file.size - Number(last), 0);
  const to = first && last ? Math.min(Number(last) + 1, file.size) : file.size;
  if (from >= to) return answerWith(416, new Blob(), `bytes */${file.size}`);
  return answerWith(206, file.slice(from, to, file.type), `bytes ${from}-${to - 1}/${file.size}`);
}

/**
 * Gives a class `onopen` and the like, and constants on both itself and its instances.
 * @param {Function} target
 * @param {string[]} events
 * @param {Record<string, number>} constants
 */
export function defineInterface(target, events, constants = {}) {
  for (const type of events) {
    /** @type {WeakMap<object, Function | null>} */
    const assigned = new WeakMap();
    /** @type {(this: object, event: Event) => void} */
    const listener = function (event) {
      assigned.get(this)?.call(this, event);
    };
    Object.defineProperty(target.prototype, `on${type}`, {
      configurable: true,
      enumerable: true,
      get() {
        return assigned.get(this) ?? null;
      },
      set(handler) {
        assigned.set(this, typeof handler === "function" ? handler : null);
        this.addEventListener(type, listener);
      },
    });
  }
  Object.assign(target, constants);
  Object.assign(target.prototype, constants);
}
