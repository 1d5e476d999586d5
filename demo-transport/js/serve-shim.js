// Under `backlot serve`, in a browser that Backlot does not control: sends the page's calls to other origins through
// the server, so that the session answers them.

/** @param {{ prefix: string, storage: Record<string, string>, id: string }} settings */
export function installServed({ prefix, storage, id }) {
  if (localStorage.getItem("backlot serve") !== id) {
    for (const [key, value] of Object.entries(storage)) localStorage.setItem(key, value);
    if (Object.keys(storage).length > 0) localStorage.setItem("backlot serve", id);
  }
  /** @param {string | URL} address */
  const routed = (address) => {
    const url = new URL(address, document.baseURI);
    const isForeign = /^(http|ws)s?:$/.test(url.protocol) && url.host !== location.host;
    return isForeign ? location.origin + prefix + url.href : address;
  };

  const { fetch } = window;
  window.fetch = async (input, init) => {
    if (!(input instanceof Request)) return fetch(routed(input), init);
    if (routed(input.url) === input.url) return fetch(input, init);
    const request = new Request(input, init);
    const { method, headers, signal, redirect } = request;
    return fetch(routed(request.url), {
      method,
      headers,
      signal,
      redirect,
      body: request.body && (await request.blob()),
    });
  };
  const { open } = XMLHttpRequest.prototype;
  XMLHttpRequest.prototype.open = function (
    /** @type {string} */ method,
    /** @type {string} */ url,
    /** @type {any[]} */ ...rest
  ) {
    Reflect.apply(open, this, [method, routed(url), ...rest]);
  };
  const sendBeacon = navigator.sendBeacon.bind(navigator);
  navigator.sendBeacon = (url, body) => sendBeacon(routed(url), body);
  for (const name of /** @type {const} */ (["EventSource", "WebSocket"])) {
    /** @type {ProxyHandler<any>} */
    const handler = {
      construct: (target, [url, ...rest], made) => Reflect.construct(target, [routed(url), ...rest], made),
    };
    window[name] = new Proxy(window[name], handler);
  }
}
