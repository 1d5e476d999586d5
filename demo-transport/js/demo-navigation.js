// Keeps a static demo inside its folder, although the app was built for the root of a site.

import { showAppPaths } from "./demo-pathname.js";

/** @import { SitePaths } from "./demo-site.js" */

/**
 * @param {SitePaths} paths
 * @param {typeof globalThis.fetch} fetch The session's.
 * @param {boolean} hasImportMap Whether the app has its own, since some browsers take only one.
 */
export function confineNavigation(paths, fetch, hasImportMap) {
  const { root } = paths;
  const inside = (/** @type {string | URL} */ url, from = document.baseURI) => paths.onHost(new URL(url, from)).href;
  const isEntry = [root.pathname, `${root.pathname}index.html`].includes(location.pathname);
  const isDeepLink = isEntry && location.search.startsWith("?/");
  if (isDeepLink) history.replaceState(null, "", root.href + location.search.slice(2) + location.hash);
  // Relative URLs need this on a deep link, and routers that read <base> learn the folder from it.
  const hasOurBase = isDeepLink || (isEntry && paths.isMoved);
  const base = Object.assign(document.createElement("base"), { href: root.pathname });
  if (hasOurBase) document.head.prepend(base);
  if (paths.isMoved && navigator.serviceWorker?.controller) {
    showAppPaths(paths);
    base.getAttribute = () => paths.base;
  }
  if (paths.isMoved && !hasImportMap) {
    // So that a module is the same one, whether it is imported by a relative or an absolute path.
    const textContent = JSON.stringify({ imports: { [paths.base]: root.href, [root.href]: root.href } });
    document.head.append(Object.assign(document.createElement("script"), { type: "importmap", textContent }));
  }

  for (const name of /** @type {const} */ (["pushState", "replaceState"])) {
    const real = History.prototype[name];
    History.prototype[name] = function (state, title, url) {
      real.call(
        this,
        state,
        title,
        url === undefined || url === null ? url : inside(url, /^[?#]/.test(`${url}`) ? location.href : undefined),
      );
    };
  }
  for (const name of /** @type {const} */ (["Worker", "SharedWorker"])) {
    if (!globalThis[name]) continue;
    /** @type {ProxyHandler<any>} */
    const handler = {
      construct: (target, [url, ...rest], made) => Reflect.construct(target, [inside(url), ...rest], made),
    };
    globalThis[name] = new Proxy(globalThis[name], handler);
  }
  const { open } = window;
  window.open = (url, ...rest) => open(url && inside(url), ...rest);

  /** @param {HTMLFormElement} form */
  const redirectForm = (form) => form.setAttribute("action", inside(form.getAttribute("action") || location.href));
  const { submit } = HTMLFormElement.prototype;
  HTMLFormElement.prototype.submit = function () {
    redirectForm(this);
    submit.call(this);
  };
  addEventListener("submit", (event) => event.defaultPrevented || redirectForm(/** @type {any} */ (event.target)));

  addEventListener("click", (event) => {
    const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
    const href = event.defaultPrevented ? null : link?.getAttribute("href");
    if (!link || !href || link.origin !== root.origin || link.protocol === "blob:") return;
    if (href.startsWith("#") && hasOurBase) {
      event.preventDefault();
      location.hash = href;
    } else if (link.target) link.href = inside(href);
  });

  /** @type {any} */ (globalThis).navigation?.addEventListener("navigate", (/** @type {any} */ event) => {
    const { url, sameDocument } = event.destination;
    if (sameDocument || !event.cancelable || event.formData || !url.startsWith("http")) return;
    if (event.downloadRequest !== null) {
      event.preventDefault();
      void download(fetch, url, event.downloadRequest);
    } else if (inside(url) !== url && event.navigationType !== "traverse") {
      event.preventDefault();
      location[event.navigationType === "replace" ? "replace" : "assign"](inside(url));
    }
  });
}

/**
 * A download link goes past any service worker, so the page fetches the file and offers that.
 * @param {typeof globalThis.fetch} fetch
 * @param {string} url
 * @param {string} suggested
 */
async function download(fetch, url, suggested) {
  const response = await fetch(url);
  if (!response.ok) return;
  const named = /filename="?([^";]+)/.exec(response.headers.get("content-disposition") ?? "")?.[1];
  const href = URL.createObjectURL(await response.blob());
  const name = named || suggested || new URL(url).pathname.split("/").pop();
  Object.assign(document.createElement("a"), { href, download: name }).click();
}
