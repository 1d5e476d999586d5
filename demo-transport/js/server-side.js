// `Request` and `Response` as a server needs them. The web's own drop Cookie, Origin and Set-Cookie, and do not
// say whether reading a body is real work or a wait for the session's clock.

import { isBinary, toBytes } from "./records.js";

/** @import { Handlers } from "./handlers.js" */

/**
 * A body is at hand, or comes from a script's stream, or takes real work to read, as a Blob does.
 * @typedef {{ whole: string | BufferSource } | "stream" | "opaque"} BodySource
 */

const READERS = ["arrayBuffer", "blob", "bytes", "formData", "json", "text"];
const REDIRECTS = [301, 302, 303, 307, 308];

/** @type {WeakMap<object, { headers: Headers, source: BodySource }>} */
const kept = new WeakMap();
/** @type {WeakMap<Handlers, ReturnType<typeof defineClasses>>} */
const classes = new WeakMap();

/** @param {Response} response */
export const bodySource = (response) => kept.get(response)?.source ?? "stream";

/** @param {Headers} headers */
export function parseCookies(headers) {
  const pairs = (headers.get("cookie") ?? "").matchAll(/([^=;\s]+)=([^;]*)/g);
  return Object.fromEntries(Array.from(pairs, ([, name, value]) => [name, percentDecode(value)]).toReversed());
}

/** @param {string} value */
function percentDecode(value) {
  try {
    return decodeURIComponent(value);
  } catch {
    return value;
  }
}

/** @param {Handlers} handlers */
export function serverSide(handlers) {
  const defined = classes.get(handlers) ?? defineClasses(handlers, handlers.scope);
  classes.set(handlers, defined);
  return defined;
}

/**
 * @param {Handlers} handlers
 * @param {typeof globalThis} scope
 */
function defineClasses(handlers, scope) {
  const { Request: WebRequest, Response: WebResponse, Headers } = scope;

  /**
   * @param {Request | Response} message
   * @param {Headers} guarded
   * @param {HeadersInit | undefined} given
   * @param {unknown} body
   */
  function keep(message, guarded, given, body) {
    const headers = new Headers(given);
    const type = guarded.get("content-type");
    if (type && !headers.has("content-type")) headers.set("content-type", type);
    /** @type {BodySource} */
    let source = body instanceof scope.ReadableStream ? "stream" : "opaque";
    if (typeof body === "string" || body === null) source = { whole: body ?? "" };
    else if (isBinary(body) && message instanceof WebResponse) source = { whole: toBytes(body).slice() };
    kept.set(message, { headers, source });
  }

  class Request extends WebRequest {
    /**
     * @param {RequestInfo | URL} input
     * @param {RequestInit} [init]
     */
    constructor(input, init) {
      super(input, init);
      keep(this, super.headers, init?.headers ?? (input instanceof WebRequest ? input.headers : undefined), init?.body);
    }

    get cookies() {
      return parseCookies(this.headers);
    }
  }

  class Response extends WebResponse {
    /**
     * @param {BodyInit | null} [body]
     * @param {ResponseInit} [init]
     */
    constructor(body = null, init = undefined) {
      super(body, init);
      keep(this, super.headers, init?.headers, body);
    }

    /**
     * @override
     * @param {unknown} data
     * @param {ResponseInit} [init]
     */
    static json(data, init) {
      const text = JSON.stringify(data);
      if (text === undefined) throw new scope.TypeError(`Response.json cannot send ${typeof data}`);
      const headers = new Headers(init?.headers);
      if (!headers.has("content-type")) headers.set("content-type", "application/json");
      return new Response(text, { status: init?.status, statusText: init?.statusText, headers });
    }

    /**
     * Leaves a relative URL for the app's browser to resolve.
     * @override
     * @param {string | URL} url
     */
    static redirect(url, status = 302) {
      if (!REDIRECTS.includes(status)) throw new scope.RangeError(`${status} is not a redirect's status`);
      return new Response(null, { status, headers: { location: String(url) } });
    }
  }

  /**
   * Waits for a script's stream, which may itself wait for the clock, before any real work begins.
   * @param {Request | Response} message
   */
  async function gather(message) {
    const chunks = [];
    const reader = /** @type {ReadableStream} */ (message.body).getReader();
    for (let read; !(read = await reader.read()).done;) chunks.push(read.value);
    return new WebResponse(new scope.Blob(chunks), { headers: message.headers });
  }

  for (const { prototype } of [Request, Response]) {
    const web = Object.getPrototypeOf(prototype);
    /** @type {PropertyDescriptorMap & ThisType<Request | Response>} */
    const members = {
      headers: {
        get() {
          return kept.get(this)?.headers ?? Reflect.get(web, "headers", this);
        },
      },
      clone: {
        value() {
          const copy = Object.setPrototypeOf(web.clone.call(this), prototype);
          kept.set(copy, { headers: new Headers(this.headers), source: kept.get(this)?.source ?? "opaque" });
          return copy;
        },
      },
    };
    for (const name of READERS) {
      const read = (/** @type {any} */ message) => handlers.track(web[name].call(message));
      members[name] = {
        /** @this {Request | Response} */
        value() {
          if (kept.get(this)?.source !== "stream") return withCaller(handlers, read(this));
          return scope.Promise.resolve(gather(this)).then((/** @type {any} */ whole) => handlers.track(whole[name]()));
        },
      };
    }
    for (const member of Object.values(members))
      Object.assign(member, { configurable: true }, member.value && { writable: true });
    Object.defineProperties(prototype, members);
  }
  return { Request, Response };
}

/**
 * The browser's own rejections, such as that for a body that is not JSON, have no stack. This lends them the caller's.
 * @template T
 * @param {Handlers} handlers
 * @param {Promise<T>} work
 */
export function withCaller(handlers, work) {
  const caller = handlers.slip("called here");
  return work.catch((error) => {
    if (Object(error) === error) Reflect.defineProperty(error, "stack", { value: caller.stack, configurable: true });
    throw error;
  });
}
