// `XMLHttpRequest`, built on a `fetch`.

import { defineInterface } from "./client-fetch.js";

/**
 * @param {typeof globalThis.fetch} fetch
 * @returns {typeof globalThis.XMLHttpRequest}
 */
export function createXhr(fetch) {
  const [UNSENT, OPENED, HEADERS_RECEIVED, LOADING, DONE] = [0, 1, 2, 3, 4];
  const PROGRESS_EVENTS = ["loadstart", "progress", "abort", "error", "load", "timeout", "loadend"];

  class Upload extends EventTarget {}
  defineInterface(Upload, PROGRESS_EVENTS);

  /** @type {(target: EventTarget, types: string[], loaded?: number, total?: number) => void} */
  const fire = (target, types, loaded = 0, total = 0) => {
    for (const type of types)
      target.dispatchEvent(new ProgressEvent(type, { loaded, total, lengthComputable: total > 0 }));
  };

  class XMLHttpRequest extends EventTarget {
    readyState = UNSENT;
    responseType = "";
    timeout = 0;
    withCredentials = false;
    upload = new Upload();
    #request = { method: "GET", url: "", headers: new Headers() };
    /** Set from `send` until the end. @type {AbortController | undefined} */
    #flight;
    #uploading = false;
    /** @type {Response | undefined} */
    #response;
    /** @type {Uint8Array<ArrayBuffer>[]} */
    #chunks = [];
    #text = "";
    #mimeType = "";
    /** @type {unknown} */
    #whole = null;

    get status() {
      return this.#response?.status ?? 0;
    }

    get statusText() {
      return this.#response?.statusText ?? "";
    }

    get responseURL() {
      return this.#response?.url ?? "";
    }

    get responseText() {
      if (!this.#isText) throw new DOMException("responseType is not text.", "InvalidStateError");
      return this.#text;
    }

    get responseXML() {
      return this.#whole instanceof Document ? this.#whole : null;
    }

    get response() {
      return this.#isText ? this.#text : this.#whole;
    }

    get #isText() {
      return this.responseType === "" || this.responseType === "text";
    }

    get #type() {
      return this.#mimeType || (this.getResponseHeader("content-type") ?? "");
    }

    /**
     * @param {string} method
     * @param {string | URL} url
     */
    open(method, url, isAsync = true) {
      if (!isAsync) throw new DOMException("A static demo cannot answer a synchronous request.", "InvalidAccessError");
      this.#flight?.abort();
      this.#request = {
        method: method.toUpperCase(),
        url: new URL(url, document.baseURI).href,
        headers: new Headers(),
      };
      this.#forget();
      if (this.readyState !== OPENED) this.#enter(OPENED);
    }

    /**
     * @param {string} name
     * @param {string} value
     */
    setRequestHeader(name, value) {
      this.#request.headers.append(name, value);
    }

    /** @param {string} type */
    overrideMimeType(type) {
      this.#mimeType = type;
    }

    /** @param {string} name */
    getResponseHeader(name) {
      return this.#response?.headers.get(name) ?? null;
    }

    getAllResponseHeaders() {
      return Array.from(this.#response?.headers ?? [], ([name, value]) => `${name}: ${value}\r\n`).join("");
    }

    abort() {
      this.#fail(this.#flight, "abort");
      if (this.readyState === DONE) this.readyState = UNSENT;
    }

    /** @param {XMLHttpRequestBodyInit | null} body */
    send(body = null) {
      if (this.readyState !== OPENED || this.#flight)
        throw new DOMException("The request is not open.", "InvalidStateError");
      const flight = (this.#flight = new AbortController());
      const { method, url, headers } = this.#request;
      this.#uploading = body !== null && method !== "GET" && method !== "HEAD";
      const credentials = this.withCredentials ? "include" : "same-origin";
      const request = new Request(url, {
        method,
        headers,
        credentials,
        body: this.#uploading ? body : null,
        signal: flight.signal,
      });
      fire(this, ["loadstart"]);
      if (this.#uploading) fire(this.upload, ["loadstart"]);
      const timer = this.timeout > 0 ? setTimeout(() => this.#fail(flight, "timeout"), this.timeout) : undefined;
      this.#fly(request)
        .catch(() => this.#fail(flight, "error"))
        .finally(() => clearTimeout(timer));
    }

    /**
     * Any listener may abort or reopen the request, so each event is followed by a check.
     * @param {Request} request
     */
    async #fly(request) {
      const { signal } = request;
      const sent = this.#uploading ? (await request.clone().arrayBuffer()).byteLength : 0;
      const response = await fetch(request);
      signal.throwIfAborted();
      if (this.#uploading) fire(this.upload, ["progress", "load", "loadend"], sent, sent);
      this.#uploading = false;
      signal.throwIfAborted();
      this.#response = response;
      this.#enter(HEADERS_RECEIVED);
      const decoder = new TextDecoder(/charset="?([\w-]+)/i.exec(this.#type)?.[1]);
      const total = Number(response.headers.get("content-length"));
      let loaded = 0;
      for (let read, reader = response.body?.getReader(); reader && !(read = await reader.read()).done;) {
        signal.throwIfAborted();
        loaded += read.value.length;
        if (this.responseType === "arraybuffer" || this.responseType === "blob") this.#chunks.push(read.value);
        else this.#text += decoder.decode(read.value, { stream: true });
        this.#enter(LOADING);
        fire(this, ["progress"], loaded, total);
      }
      const whole = await this.#convert();
      signal.throwIfAborted();
      [this.#whole, this.#flight] = [whole, undefined];
      this.#enter(DONE);
      fire(this, ["load", "loadend"], loaded, total);
    }

    async #convert() {
      if (this.responseType === "json") return new Response(this.#text).json().catch(() => null);
      if (this.responseType === "blob") return new Blob(this.#chunks, { type: this.#type.split(";")[0] });
      if (this.responseType === "arraybuffer") return new Blob(this.#chunks).arrayBuffer();
      if (/[/+]xml/.test(this.#type)) return new DOMParser().parseFromString(this.#text, "application/xml");
      return this.responseType === "document" ? new DOMParser().parseFromString(this.#text, "text/html") : null;
    }

    /**
     * @param {AbortController | undefined} flight
     * @param {string} how
     */
    #fail(flight, how) {
      if (!flight || flight !== this.#flight) return;
      flight.abort();
      this.#forget();
      this.#enter(DONE);
      if (this.#uploading) fire(this.upload, [how, "loadend"]);
      fire(this, [how, "loadend"]);
    }

    #forget() {
      [this.#flight, this.#response, this.#chunks, this.#text, this.#whole] = [undefined, undefined, [], "", null];
    }

    /** @param {number} state */
    #enter(state) {
      this.readyState = state;
      this.dispatchEvent(new Event("readystatechange"));
    }
  }
  defineInterface(XMLHttpRequest, ["readystatechange", ...PROGRESS_EVENTS], {
    UNSENT,
    OPENED,
    HEADERS_RECEIVED,
    LOADING,
    DONE,
  });
  return /** @type {any} */ (XMLHttpRequest);
}
