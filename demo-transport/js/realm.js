// Turns a fresh global into one for handlers: on the session's clock and seed, and cut off from the world.

import { place } from "./error-position.js";
import { describe } from "./handlers.js";
import { toBytes } from "./records.js";
import { serverSide, withCaller } from "./server-side.js";

/** @import { Handlers } from "./handlers.js" */

const CONNECTIONS = ["XMLHttpRequest", "WebSocket", "EventSource", "WebTransport", "RTCPeerConnection"];
const OTHER_REALMS = ["Worker", "SharedWorker", "open"];
/** These would outlive the session. */
const STORAGE = ["localStorage", "sessionStorage", "indexedDB", "caches", "cookieStore"];

/**
 * @param {any} scope
 * @param {Handlers} handlers
 */
export function enclose(scope, handlers) {
  handlers.scope = scope;
  Object.assign(scope, serverSide(handlers));
  followClock(scope, handlers);
  followSeed(scope, handlers.seed);
  trackRealWork(scope, handlers);
  fence(scope, handlers);
  report(scope, handlers);
}

/** @type {typeof enclose} */
function followClock(scope, handlers) {
  const start = handlers.now;
  const { Date: RealDate, Temporal, Intl } = scope;
  RealDate.now = () => handlers.now;
  scope.Date = RealDate.prototype.constructor = new Proxy(RealDate, {
    apply: () => new RealDate(handlers.now).toString(),
    construct: (target, given, made) => Reflect.construct(target, given.length > 0 ? given : [handlers.now], made),
  });
  Object.defineProperties(scope.performance, {
    now: { value: () => handlers.now - start },
    timeOrigin: { value: start },
  });

  const format = Object.getOwnPropertyDescriptor(Intl.DateTimeFormat.prototype, "format")?.get;
  Object.defineProperty(Intl.DateTimeFormat.prototype, "format", {
    get() {
      return (date = handlers.now) => format?.call(this)(date);
    },
  });
  if (Temporal) {
    const instant = () => Temporal.Instant.fromEpochMilliseconds(handlers.now);
    const zoned = (zone = Temporal.Now.timeZoneId()) => instant().toZonedDateTimeISO(zone);
    Object.assign(Temporal.Now, { instant, zonedDateTimeISO: zoned });
    for (const kind of ["DateTime", "Date", "Time"]) {
      Temporal.Now[`plain${kind}ISO`] = (/** @type {unknown} */ zone) => zoned(zone)[`toPlain${kind}`]();
    }
  }

  /** @type {(repeats: boolean) => (callback: Function, delay?: number, ...rest: unknown[]) => number} */
  const timer =
    (repeats) =>
    (callback, delay, ...rest) =>
      handlers.setTimer(() => callback(...rest), Number(delay), repeats);
  scope.setTimeout = timer(false);
  scope.setInterval = timer(true);
  scope.requestAnimationFrame = (/** @type {Function} */ callback) =>
    handlers.setTimer(() => callback(handlers.now - start), 16);
  scope.clearTimeout = scope.clearInterval = scope.cancelAnimationFrame = handlers.clearTimer.bind(handlers);
  scope.AbortSignal.timeout = (/** @type {number} */ delay) => {
    const controller = new scope.AbortController();
    handlers.setTimer(() => controller.abort(new scope.DOMException("signal timed out", "TimeoutError")), delay);
    return controller.signal;
  };
}

/**
 * @param {any} scope
 * @param {number} seed
 */
function followSeed(scope, seed) {
  // A counter put through an integer hash. The constant sets this stream apart from a page's with the same seed.
  let counter = seed ^ 0x5e551013;
  const next = () => {
    counter = (counter + 0x9e3779b9) | 0;
    let bits = Math.imul(counter ^ (counter >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return (bits ^ (bits >>> 16)) >>> 0;
  };
  scope.Math.random = () => (next() * 2 ** 21 + (next() >>> 11)) / 2 ** 53;
  const checkArgument = scope.crypto.getRandomValues.bind(scope.crypto);
  scope.crypto.getRandomValues = (/** @type {Uint8Array<ArrayBuffer>} */ array) => {
    toBytes(checkArgument(array)).forEach((_, at, bytes) => (bytes[at] = next()));
    return array;
  };
  scope.crypto.randomUUID = () =>
    "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx".replace(/[xy]/g, (c) =>
      (c === "x" ? next() % 16 : 8 + (next() % 4)).toString(16),
    );
}

/** @type {typeof enclose} */
function trackRealWork(scope, handlers) {
  /** @type {(owner: any, names: string[]) => void} */
  const track = (owner, names) => {
    for (const name of names.filter((own) => own !== "constructor" && typeof owner?.[own] === "function")) {
      const real = owner[name];
      owner[name] = function (/** @type {unknown[]} */ ...given) {
        return withCaller(handlers, handlers.track(real.apply(this, given)));
      };
    }
  };
  track(scope.Blob.prototype, ["arrayBuffer", "bytes", "text"]);
  track(scope.SubtleCrypto?.prototype, Object.getOwnPropertyNames(scope.SubtleCrypto?.prototype ?? {}));
  track(scope.WebAssembly, ["compile", "instantiate"]);
  track(scope.OffscreenCanvas?.prototype, ["convertToBlob"]);
  track(scope, ["createImageBitmap"]);

  scope.Blob.prototype.stream = function () {
    /** @param {ReadableStreamDefaultController} controller */
    const start = async (controller) => {
      if (this.size > 0) controller.enqueue(new scope.Uint8Array(await this.arrayBuffer()));
      controller.close();
    };
    return new scope.ReadableStream({ start });
  };
  for (const name of ["readAsArrayBuffer", "readAsBinaryString", "readAsDataURL", "readAsText"]) {
    const real = scope.FileReader.prototype[name];
    scope.FileReader.prototype[name] = function (/** @type {unknown[]} */ ...given) {
      real.apply(this, given);
      void handlers.track(new Promise((resolve) => this.addEventListener("loadend", resolve, { once: true })));
    };
  }
}

/** @type {typeof enclose} */
function fence(scope, handlers) {
  /** @type {(what: string, target: any) => Error} */
  const refuse = (what, target) => {
    const named = `${what}(${String(target?.url ?? target ?? "").slice(0, 200)})`;
    const error = new scope.TypeError(`handlers reach no real host, so ${named} was refused; import the data instead`);
    handlers.fail(error);
    return error;
  };
  const { fetch } = scope;
  scope.fetch = (/** @type {any} */ target) =>
    /^(data|blob):/.test(String(target))
      ? handlers
          .track(fetch(target).then((/** @type {Response} */ local) => local.blob()))
          .then((blob) => new scope.Response(blob))
      : scope.Promise.reject(refuse("fetch", target));
  for (const name of [...CONNECTIONS, ...OTHER_REALMS]) {
    scope[name] = function (/** @type {unknown} */ target) {
      throw refuse(name, target);
    };
  }
  scope.navigator.sendBeacon = (/** @type {unknown} */ target) => !refuse("sendBeacon", target);
  for (const name of STORAGE)
    Object.defineProperty(scope, name, { value: undefined, configurable: true, writable: true });
  scope.addEventListener("securitypolicyviolation", (/** @type {SecurityPolicyViolationEvent} */ event) => {
    if (/^(http|ws)/.test(event.blockedURI)) refuse("load", event.blockedURI);
  });
}

/** @type {typeof enclose} */
function report(scope, handlers) {
  for (const level of ["debug", "log", "info", "warn", "error"]) {
    scope.console[level] = (/** @type {unknown[]} */ ...values) =>
      handlers.output("log", { level, text: values.map(describe).join(" ").slice(0, 10_000) });
  }
  scope.addEventListener("error", (/** @type {ErrorEvent} */ event) => {
    event.preventDefault();
    place(event.error, { url: event.filename, line: event.lineno });
    handlers.fail(event.error ?? event.message);
  });
  scope.addEventListener("unhandledrejection", (/** @type {PromiseRejectionEvent} */ event) => {
    event.preventDefault();
    handlers.fail(event.reason);
  });

  // A stream that a handler breaks on purpose cuts the connection. One that breaks because it threw fails the case.
  const { prototype } = scope.ReadableStreamDefaultController;
  const { error } = prototype;
  prototype.error = function (/** @type {unknown} */ reason) {
    const deliberate = Object(reason) === reason ? reason : new scope.Error(String(reason));
    handlers.excused.add(/** @type {object} */ (deliberate));
    error.call(this, deliberate);
  };
}

/**
 * Imports a module so that a syntax error in it is reported with its position, which only an `error` event has.
 * @param {typeof globalThis} scope
 * @param {Promise<unknown>} importing
 */
export const reportingSyntaxErrors = (scope, importing) =>
  importing.catch((error) => {
    if (error?.name === "SyntaxError") scope.reportError(error);
    throw error;
  });
