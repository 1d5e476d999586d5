// A classic script, so that it can be joined to others.

/**
 * Makes an EventSource class, after the HTML standard, whose requests and reconnection delays go through the
 * given functions.
 * @param {(url: string, init: RequestInit) => Promise<Response>} fetch
 * @param {(callback: () => void, delay: number) => any} setTimeout
 * @param {(timer: any) => void} clearTimeout
 * @param {string} [base] For relative URLs where there is no location.
 * @returns {typeof globalThis.EventSource}
 */
function createEventSource(fetch, setTimeout, clearTimeout, base) {
  const [CONNECTING, OPEN, CLOSED] = [0, 1, 2];
  /** Chromium's. */
  const DEFAULT_RETRY_MS = 3000;

  class EventSource extends EventTarget {
    #url;
    #withCredentials;
    #readyState = CONNECTING;
    #retry = DEFAULT_RETRY_MS;
    #lastEventId = "";
    #connection = new AbortController();
    /** @type {unknown} */
    #timer;
    /** @type {Map<string, Function>} */
    #handlers = new Map();

    /**
     * @param {string | URL} url
     * @param {EventSourceInit} [init]
     */
    constructor(url, init = undefined) {
      super();
      if (arguments.length === 0) throw new TypeError("Failed to construct 'EventSource': 1 argument required.");
      try {
        this.#url = new URL(url, base ?? globalThis.document?.baseURI ?? globalThis.location?.href).href;
      } catch {
        throw new DOMException(`Cannot open an EventSource to '${url}'. The URL is invalid.`, "SyntaxError");
      }
      this.#withCredentials = Boolean(init?.withCredentials);
      void this.#connect();
    }

    get url() {
      return this.#url;
    }

    get withCredentials() {
      return this.#withCredentials;
    }

    get readyState() {
      return this.#readyState;
    }

    close() {
      this.#readyState = CLOSED;
      if (this.#timer !== undefined) clearTimeout(this.#timer);
      this.#connection.abort();
    }

    async #connect() {
      this.#timer = undefined;
      /** @type {Record<string, string>} */
      const headers = { accept: "text/event-stream" };
      if (this.#lastEventId) {
        headers["last-event-id"] = Array.from(new TextEncoder().encode(this.#lastEventId), (byte) =>
          String.fromCharCode(byte),
        ).join("");
      }
      const credentials = this.#withCredentials ? "include" : "same-origin";
      try {
        const response = await fetch(this.#url, {
          headers,
          credentials,
          cache: "no-store",
          signal: this.#connection.signal,
        });
        if (this.#readyState === CLOSED) return;
        const isStream = /^\s*text\/event-stream\s*(;|$)/i.test(response.headers.get("content-type") ?? "");
        if (response.status !== 200 || !isStream || !response.body) {
          this.close();
          this.dispatchEvent(new Event("error"));
          return;
        }
        this.#readyState = OPEN;
        this.dispatchEvent(new Event("open"));
        await this.#read(response.body.getReader(), new URL(response.url || this.#url).origin);
      } catch {
        // A network error, like the end of the stream, leads to a new connection.
      }
      if (this.#readyState === CLOSED) return;
      this.#readyState = CONNECTING;
      this.#timer = setTimeout(() => void this.#connect(), this.#retry);
      this.dispatchEvent(new Event("error"));
    }

    /**
     * @param {ReadableStreamDefaultReader<Uint8Array>} reader
     * @param {string} origin
     */
    async #read(reader, origin) {
      const decoder = new TextDecoder();
      let [partial, afterReturn] = ["", false];
      let [type, data, id] = ["", "", this.#lastEventId];
      for (let read; !(read = await reader.read()).done;) {
        const text = decoder.decode(read.value, { stream: true });
        if (text === "") continue;
        const lines = text.slice(afterReturn && text[0] === "\n" ? 1 : 0).split(/\r\n?|\n/);
        afterReturn = text.endsWith("\r");
        lines[0] = partial + lines[0];
        partial = lines.pop() ?? "";
        for (const line of lines) {
          if (this.#readyState === CLOSED) return;
          const colon = line.includes(":") ? line.indexOf(":") : line.length;
          const [field, value] = [line.slice(0, colon), line.slice(line[colon + 1] === " " ? colon + 2 : colon + 1)];
          if (field === "event") type = value;
          else if (field === "data") data += `${value}\n`;
          else if (field === "id" && !value.includes("\0")) id = value;
          else if (field === "retry" && /^\d+$/.test(value)) this.#retry = Number(value);
          else if (line === "") {
            this.#lastEventId = id;
            const init = { data: data.slice(0, -1), lastEventId: id, origin };
            const event = data && new MessageEvent(type || "message", init);
            [type, data] = ["", ""];
            if (!event) continue;
            this.dispatchEvent(event);
            // A browser runs microtasks between events, so a listener that re-arms through promises misses none.
            for (let turn = 0; turn < 8; turn++) await undefined;
          }
        }
      }
    }

    /** @param {Event} event */
    #callHandler(event) {
      this.#handlers.get(event.type)?.call(this, event);
    }

    static {
      for (const type of ["open", "message", "error"]) {
        Object.defineProperty(this.prototype, `on${type}`, {
          enumerable: true,
          configurable: true,
          /** @this {EventSource} */
          get() {
            return this.#handlers.get(type) ?? null;
          },
          /** @this {EventSource} */
          set(handler) {
            if (typeof handler === "function") {
              this.#handlers.set(type, handler);
              this.addEventListener(type, this.#callHandler);
            } else {
              this.#handlers.delete(type);
              this.removeEventListener(type, this.#callHandler);
            }
          },
        });
      }
      for (const [name, value] of Object.entries({ CONNECTING, OPEN, CLOSED })) {
        for (const owner of [this, this.prototype]) Object.defineProperty(owner, name, { value, enumerable: true });
      }
      Object.defineProperty(this.prototype, Symbol.toStringTag, { value: "EventSource", configurable: true });
    }
  }
  return /** @type {any} */ (EventSource);
}
