// Requests, and the frames of sockets and streams, under the steps during which each crossed.

/** @param {Exchange} exchange */
function isPlainAsset({ answered_by, status }) {
  return answered_by === "dist" && (status ?? 0) < 400;
}

/**
 * @param {Scene} scene
 * @param {HTMLElement} panel
 */
function trafficPanel(scene, panel) {
  const assets = scene.traffic.filter(isPlainAsset).length;
  /** @param {boolean} withAssets */
  const list = (withAssets) => {
    const exchanges = scene.traffic.filter((exchange) => withAssets || !isPlainAsset(exchange));
    const crossings = exchanges.flatMap((exchange) => [
      { ...exchange, row: () => exchangeRow(exchange) },
      ...lateReply(scene, exchange),
      ...(exchange.frames ?? []).map((frame) => ({ ...frame, row: () => frameRow(exchange, frame) })),
    ]);
    if (!crossings.length) return panel.appendChild(empty("The session was asked nothing."));
    return underSteps(
      scene,
      panel,
      crossings.toSorted((a, b) => a.real_ms - b.real_ms),
      ({ row }) => row(),
    );
  };
  const change = () => {
    shown.remove();
    shown = list(box.checked);
  };
  const box = /** @type {HTMLInputElement} */ (h("input", { type: "checkbox", change }));
  fill(panel, assets > 0 && h("label.option", null, box, `Show ${plural(assets, "file")} from dist`));
  let shown = list(false);
}

/**
 * A reply that came in a later step than its request shows there too: the order of replies is often the cause.
 * @param {Scene} scene
 * @param {Exchange} exchange
 */
function lateReply({ steps }, exchange) {
  const { ended } = exchange;
  const step = steps.findLastIndex(({ started }) => ended && started.real_ms <= ended.real_ms);
  if (!ended || step <= (exchange.step ?? 0)) return [];
  const what = exchange.frames?.length || !exchange.status ? "end of" : "reply to";
  const text = h("span.text", null, h("span.dim", null, what), ` ${exchange.method} ${exchange.url}`);
  const summary = h(".summary", null, h("span.time", null, duration(ended.page_ms)), text);
  return [{ ...ended, step, row: () => h(".entry", null, summary) }];
}

/**
 * A row that builds its details when it is first opened.
 * @param {string} kind
 * @param {Child} summary
 * @param {() => Child} details
 */
function foldedRow(kind, summary, details) {
  const row = h(`details.entry${kind}`, null, h("summary.summary", null, summary));
  row.addEventListener("toggle", () => row.append(h(".more-of", null, details())), { once: true });
  return row;
}

/** @param {Exchange} exchange */
function exchangeRow(exchange) {
  const { method, url, status, answered_by, page_ms, ended, state_changes: changes = [] } = exchange;
  const summary = [
    h("span.time", null, duration(page_ms)),
    h(
      `span.status.${!status ? "skipped" : status < 400 ? "passed" : "failed"}`,
      null,
      status ?? (ended ? "cut" : "open"),
    ),
    h("span.text", null, h("b", null, method), " ", url),
    changes.length > 0 && h("span.badge", null, "state"),
    h("span.route", null, answered_by ?? "no route"),
  ];
  /** @type {(title: string, body: Child) => Child} */
  const part = (title, body) => body && [h("h4", null, title), body];
  /** @param {[string, string][]} list */
  const headers = (list) =>
    list.length > 0 &&
    h(
      "pre",
      null,
      list.map(([name, value]) => [h("span.key", null, name), `: ${value}\n`]),
    );
  const changed = changes.map(({ op, path, value }) => [
    h("span.key", null, op),
    ` ${path} `,
    value !== undefined && JSON.stringify(value),
    "\n",
  ]);
  return foldedRow(answered_by ? "" : ".failed", summary, () => [
    h(
      "p.dim",
      null,
      answered_by ? `Answered by ${answered_by}` : "Nothing answered",
      ended && `, in ${duration(ended.page_ms - page_ms)} of page time`,
    ),
    part("Request body", body(exchange.request_body)),
    part("Response body", body(exchange.response_body)),
    part("Changes to the state", changes.length > 0 && h("pre", null, changed)),
    part("Request headers", headers(exchange.request_headers)),
    part("Response headers", headers(exchange.response_headers)),
  ]);
}

/**
 * @param {Exchange} exchange
 * @param {Frame} frame
 */
function frameRow({ url }, { page_ms, from_page, data }) {
  const summary = [
    h("span.time", null, duration(page_ms)),
    h("span.status", null, from_page ? "↑ sent" : "↓ got"),
    h("span.text.one-line", null, data.text.slice(0, 300)),
    h("span.route", null, url),
  ];
  return foldedRow("", summary, () => body(data));
}

/** @param {Excerpt | null} excerpt */
function body(excerpt) {
  if (!excerpt?.bytes) return null;
  const isCut = new TextEncoder().encode(excerpt.text).length < excerpt.bytes;
  return h(
    "pre",
    null,
    indented(excerpt.text),
    isCut && h("span.dim", null, `\n… of ${plural(excerpt.bytes, "byte")}`),
  );
}

/**
 * JSON laid out for reading, unless that would round a number or drop a key.
 * @param {string} text
 */
function indented(text) {
  try {
    const value = JSON.parse(text);
    return JSON.stringify(value) === text.trim() ? coloured(JSON.stringify(value, null, 2)) : text;
  } catch {
    return text;
  }
}
