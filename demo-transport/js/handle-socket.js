// Gives a socket to its handler as a peer.

import { asByteStrings } from "./handle-request.js";
import { isBinary, toBytes, toText } from "./records.js";
import { parseCookies } from "./server-side.js";

/** @import { Handlers } from "./handlers.js" */
/** @import { Peer } from "./context.js" */

/**
 * Text and bytes are sent as they are, and anything else as JSON.
 * @param {unknown} data
 */
export const toFrame = (data) =>
  toBytes(typeof data === "string" || isBinary(data) ? data : JSON.stringify(data ?? null));

/**
 * @param {Handlers} handlers
 * @param {Function} callback
 * @param {{ id: number, url: string, headers: [string, string][], params: [string, string][], protocols: string[] }} notice
 */
export function connect(handlers, callback, { id, url, headers, params, protocols }) {
  let answered = false;
  const accept = () => {
    if (answered) return;
    const protocol = peer.protocol || null;
    if (protocol && !protocols.includes(protocol))
      throw handlers.slip(`the client did not offer the protocol ${protocol}`);
    answered = true;
    handlers.output("socket_accept", { id, protocol });
  };
  /** @type {(code: number, reason: string) => void} */
  const closed = (code, reason) => {
    if (peer.closed) return;
    peer.closed = true;
    handlers.served.delete(id);
    handlers.guard(() => peer.onclose?.(code, reason));
  };
  const handshake = new handlers.scope.Headers(asByteStrings(headers));
  /** @type {Peer} */
  const peer = {
    url,
    headers: handshake,
    cookies: parseCookies(handshake),
    protocols,
    protocol: protocols[0] ?? "",
    closed: false,
    onmessage: null,
    onclose: null,
    send(data) {
      accept();
      handlers.output("socket_send", { id, binary: isBinary(data) }, toFrame(data));
    },
    close(code = 1000, reason = "") {
      accept();
      handlers.output("socket_close", { id, code, reason });
      closed(code, reason);
    },
    drop() {
      answered = true;
      handlers.output("abort", { id });
      closed(1006, "");
    },
  };
  handlers.served.set(id, {
    gone: closed,
    message: (frame, binary) => peer.onmessage?.(binary ? new handlers.scope.Uint8Array(frame) : toText(frame)),
  });
  try {
    const done = callback(peer, Object.fromEntries(params));
    accept();
    return done;
  } catch (error) {
    handlers.fail(error, callback);
    peer.drop();
  }
}
