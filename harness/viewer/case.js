// One case: why it failed, its steps, and what the page and the session did meanwhile.

/** @type {Scene | null} The attempt on screen, for the keyboard. */
let shownScene = null;

/** @param {Case} each */
function caseView(each) {
  const content = h(".attempt");
  const names = each.attempts.map(({ round, retry }) => `Round ${round + 1}${retry ? `, retry ${retry}` : ""}`);
  const attempts = chooser("segments", "Attempt", names, (at) => showAttempt(each, each.attempts[at], content));
  attempts.choose(
    Math.max(
      0,
      each.attempts.findIndex((attempt) => attempt.error),
    ),
  );
  const facts = [
    report.earlier.includes(each) && "from an earlier run",
    each.duration_ms > 0 && duration(each.duration_ms),
    ...each.tags,
  ];
  const header = h(
    "header",
    null,
    h("a.back", { href: "#", "aria-label": "All cases" }, "←"),
    h("h1", null, mark(each.status), h("span", null, caseName(each))),
    h(
      "p.facts",
      null,
      facts.filter(Boolean).map((fact) => h("span", null, fact)),
    ),
    names.length > 1 && attempts.element,
    command("Repeat", each.repeat),
  );
  return h(".case", null, header, content);
}

/**
 * @param {Case} each
 * @param {Attempt | undefined} attempt
 * @param {HTMLElement} content
 */
async function showAttempt(each, attempt, content) {
  const error = attempt?.error;
  const notes = (attempt?.notes ?? []).map((note) => h("p.notice.flaky", null, note));
  const lead = h("div", null, error && failureCard(error), notes);
  fill(content, lead);
  const [recording, replay] = await Promise.all(
    ["view.js", "replay.js"].map((name) => loadData(evidenceUrl(attempt, name))),
  );
  if (!lead.isConnected) return;
  if (!attempt || !recording) return content.append(withoutEvidence(each, attempt));

  /** @type {((step: number) => void)[]} */
  const listeners = [];
  /** @type {Scene} */
  const scene = {
    ...recording,
    attempt,
    replay,
    step: error?.step ?? recording.steps.length - 1,
    select(step) {
      if (step < 0 || step >= scene.steps.length) return;
      scene.step = step;
      for (const listener of listeners) listener(step);
    },
    follow(listener) {
      listeners.push(listener);
      listener(scene.step);
    },
  };
  content.append(timeline(scene), h(".split", null, stage(scene), panels(scene)));
  // Only now can anything be scrolled into view.
  scene.select(scene.step);
  shownScene = scene;
}

/** @param {Failure} error */
function failureCard(error) {
  const accept = acceptCommand(error);
  const [first, ...rest] = error.message.split("\n").slice(0, accept ? -1 : undefined);
  return h(
    "section.failure",
    { "aria-label": "Failure" },
    h("p.label.failed", null, KINDS[error.kind] ?? error.kind, h("code.dim", null, `${error.file}:${error.line}`)),
    error.kind === "step" && h("code", null, error.source.replace(/^[\s-]+/, "")),
    h("h2", null, first),
    rest.length > 0 && h("pre", { tabindex: 0 }, rest.join("\n")),
    accept,
  );
}

/**
 * @param {Case} each
 * @param {Attempt | undefined} attempt
 */
function withoutEvidence(each, attempt) {
  if (each.skip_reason) return h(".card", null, empty(`Skipped: ${each.skip_reason}`));
  if (evidenceUrl(attempt, "view.js"))
    return h(".card", null, empty("This case's files are missing. Keep the cases folder beside index.html."));
  const why = each.status === "passed" ? "This case passed, so nothing was kept." : "This case left no evidence.";
  return h(
    ".card.bare",
    null,
    empty(why),
    command("See each step", each.repeat.replace("backlot run", "$& --trace on")),
  );
}

/** @param {Scene} scene */
function panels(scene) {
  const logged = scene.console.filter(({ level }) => level !== "debug");
  const hasErrors = scene.console.some(({ level }) => level === "error");
  /** @type {(count: number, alarming?: boolean) => Child} */
  const tally = (count, alarming) =>
    count > 0 && h(alarming ? "span.badge.failed" : "span.badge", { "aria-hidden": true }, count);
  const requests = scene.traffic.filter((exchange) => !isPlainAsset(exchange));
  /** @type {[Child, (scene: Scene, panel: HTMLElement) => unknown][]} */
  const kinds = [
    ["Source", sourcePanel],
    [["Console", tally(logged.length, hasErrors)], consolePanel],
    [
      [
        "Traffic",
        tally(
          requests.length,
          requests.some(({ answered_by }) => !answered_by),
        ),
      ],
      trafficPanel,
    ],
    ["DOM", domPanel],
    ["Accessibility", accessibilityPanel],
    ["Files", filesPanel],
  ];
  const boxes = kinds.map(() => h(".panel", { role: "tabpanel", tabindex: 0 }));
  /** @type {Map<number, unknown>} What each panel that has been built returned. */
  const built = new Map();
  const tabs = chooser(
    "tabs",
    "Evidence",
    kinds.map(([name]) => name),
    (index) => {
      boxes.forEach((box, at) => (box.hidden = at !== index));
      if (!built.has(index)) built.set(index, kinds[index][1](scene, boxes[index]));
    },
  );
  scene.pick = (node) => {
    const index = kinds.findIndex(([, build]) => build === domPanel);
    tabs.choose(index);
    /** @type {(node: PageNode) => void} */ (built.get(index))(node);
  };
  tabs.choose(0);
  return h("section.card.panels", { "aria-label": "Evidence" }, tabs.element, boxes);
}

/**
 * @param {Scene} scene
 * @param {HTMLElement} panel
 */
function filesPanel({ attempt }, panel) {
  const paths = (attempt.evidence ?? []).filter(
    (path) => !/\/(view\.js|replay\.js|steps\/\d+(-input)?\.jpg)$/.test(path),
  );
  fill(
    panel,
    paths.map((path) => h("a.row", { href: fileUrl(path), target: "_blank" }, h("code", null, path))),
  );
}
