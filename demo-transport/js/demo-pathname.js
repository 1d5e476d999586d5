// A router built for `/` reads `location.pathname`, which no script can redefine. So when a demo is in another
// folder, its service worker makes the app's scripts read a property that leaves that folder out.

const APP_PATH = "backlotPathname";

/** Makes the new property mean `pathname` on any object. It travels as text, so it must refer to nothing outside. */
function defineFallback(/** @type {string} */ name) {
  if (name in {}) return;
  // oxlint-disable-next-line no-extend-native
  Object.defineProperty(Object.prototype, name, {
    get() {
      return this.pathname;
    },
    set(value) {
      this.pathname = value;
    },
  });
}

/**
 * Renames `x.pathname`, and `pathname` in a pattern such as `{ pathname, search } = x`.
 * @param {string} code
 */
export const withAppPaths = (code) =>
  code
    .replace(/\.pathname(?![\w$])(?<!\.\.\.pathname|\bdelete [\w$.?]{1,80})/g, `.${APP_PATH}`)
    .replace(/([{,]\s*)pathname(?=\s*([:,}=]))(?=[^{}();]{0,200}\}\s*=[^=>])/g, (_, before, next) =>
      next === ":" ? before + APP_PATH : `${before}${APP_PATH}:pathname`,
    );

/**
 * As `withAppPaths`, for a file that may also run in a worker, where there is no shim.
 * @param {string} code
 */
export function withFallback(code) {
  const changed = withAppPaths(code);
  const definition = `;(${String(defineFallback).replace(/\/\/.*|\n/g, "")})("${APP_PATH}");`;
  return changed === code ? code : changed.replace(/^(#!.*\n)?(\s*["']use strict["'])?/, (start) => start + definition);
}

/** @param {import("./demo-site.js").SitePaths} paths */
export function showAppPaths({ root, base }) {
  defineFallback(APP_PATH);
  // At the host's root, only the page's own address is sure to be one of the demo's.
  for (const { prototype } of root.pathname === "/" ? [Location] : [Location, URL, HTMLAnchorElement]) {
    Object.defineProperty(prototype, APP_PATH, {
      get() {
        const isInside = this.origin === root.origin && this.pathname.startsWith(root.pathname);
        return isInside ? base + this.pathname.slice(root.pathname.length) : this.pathname;
      },
      set(value) {
        this.pathname = value;
      },
    });
  }
}
