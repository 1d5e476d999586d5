// Catches what a static demo's shim cannot: images, styles, forms and the requests of the app's own workers. It
// finds dist's files under the demo's folder, and has an open page put the rest to the session.

import { withAppPaths, withFallback } from "./demo-pathname.js";
import { SitePaths } from "./demo-site.js";

/** @param {import("./demo-site.js").Site} site */
export function serveSite(site) {
  const worker = /** @type {any} */ (globalThis);
  const paths = new SitePaths(new URL(".", location.href), site);
  worker.addEventListener("install", () => worker.skipWaiting());
  worker.addEventListener("activate", (/** @type {any} */ event) => event.waitUntil(worker.clients.claim()));
  worker.addEventListener("fetch", (/** @type {any} */ event) => {
    const { request } = event;
    const url = new URL(request.url);
    if (request.method !== "GET" || !paths.isFile(url))
      return event.respondWith(askSession(request, url, event.clientId));
    const real = paths.onHost(url);
    const isCode = ["script", "document", "iframe"].includes(request.destination) && !request.integrity;
    if (paths.isMoved && isCode && !real.href.startsWith(`${paths.root}backlot/`)) event.respondWith(fetchCode(real));
    else if (real.href !== url.href) event.respondWith(fetch(real, { headers: request.headers }));
  });

  /** @param {URL} url */
  async function fetchCode(url) {
    const file = await fetch(url);
    if (file.redirected) return Response.redirect(file.url);
    const type = file.headers.get("content-type") ?? "";
    if (!file.ok || !/javascript|html/.test(type)) return file;
    const text = await file.clone().text();
    const changed = type.includes("html")
      ? text.replace(/<script\b[^]*?<\/script/gi, withAppPaths)
      : withFallback(text);
    return changed === text
      ? file
      : new Response(changed, { headers: { "content-type": `${type.split(";")[0]}; charset=utf-8` } });
  }

  /**
   * @param {Request} request
   * @param {URL} url
   * @param {string} clientId
   */
  async function askSession(request, url, clientId) {
    const isNavigation = request.mode === "navigate";
    const body = ["GET", "HEAD"].includes(request.method) ? undefined : await request.arrayBuffer();
    const question = { url: request.url, method: request.method, headers: [...request.headers], body, isNavigation };
    const pages = await worker.clients.matchAll();
    const page =
      pages.find((/** @type {any} */ { id }) => id === clientId) ??
      pages.find((/** @type {any} */ { frameType }) => frameType !== "nested") ??
      pages[0];
    const reply = page && (await ask(page, question));
    return reply ?? (isNavigation ? Response.redirect(paths.deepLink(url)) : Response.error());
  }

  /**
   * @param {any} page
   * @param {{ url: string, isNavigation: boolean }} question
   * @returns {Promise<Response | undefined>}
   */
  function ask(page, question) {
    const { port1: port, port2 } = new MessageChannel();
    page.postMessage({ backlot: question }, [port2]);
    return new Promise((resolve) => {
      // A page that is frozen or has no shim never answers.
      const timer = question.isNavigation ? setTimeout(resolve, 1000) : undefined;
      /** @type {ReadableStreamDefaultController} */
      let stream;
      const body = new ReadableStream({
        start: (controller) => void (stream = controller),
        cancel: () => port.postMessage("cancel"),
      });
      port.addEventListener("message", ({ data }) => {
        clearTimeout(timer);
        if (data.location) resolve(Response.redirect(paths.onHost(new URL(data.location, question.url)), 303));
        else if (data.head) resolve(new Response(data.hasBody ? body : null, data.head));
        else if (data.chunk) stream.enqueue(data.chunk);
        else if (data === "end") stream.close();
        else if (data === "page") resolve(undefined);
        else if (data === "error") {
          resolve(Response.error());
          stream.error(new TypeError("network error"));
        }
      });
      port.start();
    });
  }
}
