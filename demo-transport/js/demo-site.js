// Where a static demo's files are, and how the URLs that the app was built for map onto them.

/**
 * What `backlot demo` wrote about the site.
 * @typedef {object} Site
 * @property {string} id Changes with the session, so that a stale saved state is not used.
 * @property {string} base The path that the client was built for.
 * @property {string[]} files Those of dist that no route answers.
 * @property {boolean} hasImportMap
 * @property {string | null} banner
 * @property {Record<string, string>} storage
 */

export class SitePaths {
  /**
   * @param {URL} root The folder that the demo was put in.
   * @param {Site} site
   */
  constructor(root, site) {
    this.root = root;
    this.base = site.base;
    this.files = new Set(site.files);
    /** Whether the demo is somewhere other than where the client was built for. */
    this.isMoved = root.pathname !== site.base;
  }

  /**
   * The path that the app and the session mean by one on the host.
   * @param {string} path
   */
  forApp(path) {
    const { pathname: root } = this.root;
    const isOurs = root === "/" ? this.#isFile(path.slice(1)) : path.startsWith(root);
    return isOurs ? this.base + path.slice(root.length) : path;
  }

  /**
   * The same URL inside the demo's folder, if it is on this origin.
   * @param {URL} url
   */
  onHost(url) {
    const { pathname: root, origin } = this.root;
    if (url.origin !== origin || url.protocol === "blob:" || (root !== "/" && url.pathname.startsWith(root)))
      return url;
    const inside = url.pathname.slice(url.pathname.startsWith(this.base) ? this.base.length : 1);
    return new URL(origin + root + inside + url.search + url.hash);
  }

  /**
   * Whether the host itself has this.
   * @param {URL} url
   */
  isFile(url) {
    const path = this.onHost(url).pathname.slice(this.root.pathname.length);
    return url.origin === this.root.origin && (path.startsWith("backlot/") || this.#isFile(path));
  }

  /** @param {string} path */
  #isFile(path) {
    const name = decodeURIComponent(path.replace(/%(?![\da-f]{2})/gi, "%25"));
    return this.files.has(name) || this.files.has(`${name.replace(/[^/]$/, "$&/")}index.html`);
  }

  /**
   * A URL that every file host answers, and from which the shim restores this one.
   * @param {URL} url
   */
  deepLink(url) {
    return `${this.root}?/${this.onHost(url).href.slice(this.root.href.length)}`;
  }
}
