// The first script of a static demo's pages: puts the session in place of the network.

import { createFetch } from "./client-fetch.js";
import { createWebSocket } from "./client-socket.js";
import { createXhr } from "./client-xhr.js";
import { DemoLink } from "./demo-link.js";
import { confineNavigation } from "./demo-navigation.js";
import { SitePaths } from "./demo-site.js";

/** @import { Surroundings } from "./client-fetch.js" */
/** @import { Site } from "./demo-site.js" */

/** Marks the shim's answer to a navigation that only the app's own router can answer. */
const APP_PAGE = "x-backlot-page";

/** @param {Site} site */
export function installDemo(site) {
  const shim = new URL(/** @type {HTMLScriptElement} */ (document.currentScript).src);
  const root = new URL("..", shim);
  /** @type {{ reset?: () => void }} */
  const api = {};
  Object.assign(window, { backlot: api });
  if (!isUnderServiceWorker(root, shim.search)) return;

  const paths = new SitePaths(root, site);
  const link = new DemoLink(root, site);
  const hostFetch = window.fetch;
  /** @type {Surroundings} */
  const around = {
    open: link.open,
    readCookies: (url) => link.readCookies(new URL(around.sessionUrl(url), url)),
    writeCookie: (line, url) => link.writeCookie(line, new URL(around.sessionUrl(url), url)),
    origin: root.origin,
    resolve: (url) => new URL(url, document.baseURI),
    sessionUrl: (url) => (url.origin === root.origin ? paths.forApp(url.pathname) + url.search : url.href),
    readFile: async (path) => (await hostFetch(new URL(path, root))).blob(),
    async unrouted({ method, url, headers }, { owned }) {
      if (url.origin === root.origin && !owned && (method === "GET" || method === "HEAD")) {
        const missing = new Response(null, { status: 404, headers: { [APP_PAGE]: "1" } });
        return paths.isFile(url) ? hostFetch(paths.onHost(url), { headers }) : missing;
      }
      console.warn(`Backlot: no route of this demo answers ${method} ${around.sessionUrl(url)}`);
      if (url.origin !== root.origin) throw new TypeError("Failed to fetch");
      return new Response(null, { status: 404 });
    },
  };
  const fetch = createFetch(around);
  window.fetch = fetch;
  window.XMLHttpRequest = createXhr(fetch);
  window.EventSource = createEventSource(fetch, setTimeout.bind(window), clearTimeout.bind(window));
  window.WebSocket = createWebSocket(around);
  Navigator.prototype.sendBeacon = (url, body) =>
    Boolean(fetch(url, { method: "POST", body, credentials: "include" }).catch(() => {}));
  confineNavigation(paths, fetch, site.hasImportMap);
  answerServiceWorker(fetch);

  api.reset = () => link.reset();
  if (new URLSearchParams(location.search).has("backlot-reset")) {
    history.replaceState(null, "", location.href.replace(/[?&]backlot-reset[^&#]*/, ""));
    link.reset();
  }
  const { banner } = site;
  if (banner !== null && window === top)
    addEventListener("DOMContentLoaded", () => showBanner(banner, () => link.reset()));
}

/**
 * On a first visit this stops the page, and loads it again once the service worker can see all that it asks for.
 * Where there can be none, as on plain HTTP, the shim does what it can alone.
 * @param {URL} root
 * @param {string} version A query that changes with the demo.
 */
function isUnderServiceWorker(root, version) {
  const { serviceWorker } = navigator;
  const script = new URL(`backlot-worker.js${version}`, root).href;
  const tried = `backlot ${root.pathname} reloaded`;
  if (!serviceWorker) return true;
  const isReady = serviceWorker.controller?.scriptURL === script || sessionStorage.getItem(tried) !== null;
  sessionStorage.removeItem(tried);
  if (isReady) {
    // The app's own service worker would take the demo's place.
    serviceWorker.register = () => serviceWorker.ready;
    return true;
  }
  stop();
  const reload = () => {
    sessionStorage.setItem(tried, "");
    location.reload();
  };
  serviceWorker.addEventListener("controllerchange", reload);
  serviceWorker.register(script).then((registration) => {
    if (!registration?.installing) reload();
    else
      registration.installing.addEventListener(
        "statechange",
        ({ target }) => /** @type {any} */ (target).state === "redundant" && reload(),
      );
  }, reload);
  return false;
}

/** @param {typeof globalThis.fetch} fetch */
function answerServiceWorker(fetch) {
  navigator.serviceWorker?.addEventListener("message", async (event) => {
    if (!event.data?.backlot) return;
    event.stopImmediatePropagation();
    const [{ url, isNavigation, ...init }, [port]] = [event.data.backlot, event.ports];
    const cancelled = new AbortController();
    port.onmessage = () => cancelled.abort();
    port.postMessage("heard");
    try {
      const response = await fetch(url, {
        ...init,
        signal: cancelled.signal,
        redirect: isNavigation ? "manual" : "follow",
      });
      if ("location" in response) return port.postMessage({ location: response.location });
      if (isNavigation && response.headers.has(APP_PAGE)) return port.postMessage("page");
      // This page is gone as soon as a navigation has its head, so the body must be on its way by then.
      if (isNavigation) port.postMessage({ chunk: new Uint8Array(await response.arrayBuffer()) });
      port.postMessage({
        head: { status: response.status, headers: [...response.headers] },
        hasBody: response.body !== null,
      });
      const reader = isNavigation ? undefined : response.body?.getReader();
      for (let read; reader && !(read = await reader.read()).done;) port.postMessage({ chunk: read.value });
      port.postMessage("end");
    } catch {
      port.postMessage("error");
    }
  });
  navigator.serviceWorker?.startMessages();
}

/**
 * @param {string} text
 * @param {() => void} reset
 */
function showBanner(text, reset) {
  const banner = document.createElement("aside");
  banner.ariaLabel = "About this demo";
  banner.style.cssText = `all: initial; position: fixed; z-index: 2147483647; inset: auto 0 12px; margin: auto;
    width: fit-content; max-width: calc(100vw - 56px); display: flex; gap: 14px; align-items: center;
    padding: 8px 16px; border-radius: 18px; background: #1d2029; color: #fff; font: 13px/1.4 system-ui, sans-serif;
    box-shadow: 0 0 0 1px #fff3, 0 4px 16px #0005`;
  /** @type {(label: string, action: () => void) => HTMLElement} */
  const button = (label, action) => {
    const element = Object.assign(document.createElement("button"), { textContent: label, type: "button" });
    element.style.cssText =
      "all: revert; padding: 0; border: 0; background: none; color: #a9c7ff; font: inherit; cursor: pointer";
    element.addEventListener("click", action);
    return element;
  };
  banner.append(
    text,
    button("Reset", reset),
    button("Hide", () => banner.remove()),
  );
  document.documentElement.append(banner);
}
