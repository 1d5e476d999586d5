// The console, under the steps during which each line came.

/**
 * Lists things under their steps, and keeps the selected step's in view.
 * @template {Timed} T
 * @param {Scene} scene
 * @param {HTMLElement} panel
 * @param {T[]} items
 * @param {(item: T) => HTMLElement} render
 */
function underSteps(scene, panel, items, render) {
  const groups = [...Map.groupBy(items, ({ step }) => step ?? 0)].toSorted(([a], [b]) => a - b);
  const sections = new Map(
    groups.map(([index, members]) => {
      const title = [h("span.number", null, index + 1), h("code", null, scene.steps[index]?.title)];
      return [
        index,
        paged(
          h("section.during", null, h("button.step-title", { click: () => scene.select(index) }, title)),
          members,
          render,
        ),
      ];
    }),
  );
  const list = panel.appendChild(h("div", null, [...sections.values()]));
  scene.follow((index) => {
    for (const [at, section] of sections) section.classList.toggle("current", at === index);
    if (list.isConnected) reveal(panel, [...sections].findLast(([at]) => at <= index)?.[1]);
  });
  return list;
}

/**
 * @param {Scene} scene
 * @param {HTMLElement} panel
 */
function consolePanel(scene, panel) {
  if (scene.console.length) underSteps(scene, panel, scene.console, consoleRow);
  else fill(panel, empty("Nothing was logged."));
}

/** @param {ConsoleLine} record */
function consoleRow({ level, source, text, stack = [], page_ms }) {
  const message = stack.length ? text.replace(/\n +at .*:\d+:\d+\)?$/gm, "") : text;
  const origin = source !== "page" && h("span.badge", null, source);
  const summary = [h("span.time", null, duration(page_ms)), h("span.text", null, origin, message)];
  const kind = level === "error" ? ".failed" : level === "warning" ? ".flaky" : "";
  if (text.startsWith("state: [") && source === "session") {
    const changes = text.slice("state: ".length);
    const gist = changes.startsWith('[{"op":"replace","path":"",')
      ? "the state at the start"
      : `the state changed: ${changes.slice(0, 300)}`;
    return foldedRow("", [summary[0], h("span.text.one-line", null, h("span.badge", null, source), gist)], () =>
      h("pre", null, indented(changes)),
    );
  }
  if (!stack.length) return h(`.entry${kind}`, null, h(".summary", null, summary));
  const frames = stack.map((frame) => {
    const place = h("span.dim", null, `${frame.url}:${frame.line}:${frame.column}`);
    return [
      h(
        frame.url.includes("node_modules/") ? ".frame.library" : ".frame",
        null,
        frame.function && `${frame.function} `,
        place,
      ),
      frameCode(frame),
    ];
  });
  return h(
    `details.entry${kind}`,
    { open: level === "error" ? "" : null },
    h("summary.summary", null, summary),
    h(".more-of", null, frames),
  );
}
