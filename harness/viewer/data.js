// The report in the page, and the files beside it.

/** @type {{run: Run, cases: Case[], earlier: Case[]}} */
const report = JSON.parse(document.getElementById("report")?.textContent ?? "");
const casesById = new Map([...report.earlier, ...report.cases].map((each) => [each.id, each]));

/** @type {Status[]} Worst first. */
const STATUSES = ["failed", "flaky", "interrupted", "not-run", "skipped", "passed"];

/** @type {Record<string, string>} */
const KINDS = {
  step: "Step failed",
  screenshot: "Screenshot",
  "uncaught-error": "Uncaught error",
  "console-error": "Console error",
  "csp-violation": "Policy violation",
  "missing-asset": "Missing asset",
  "unrouted-request": "Unrouted request",
  "foreign-request": "Blocked request",
  handler: "Handler threw",
  timeout: "Timeout",
  crash: "Crash",
};

/** What the search box and the counts in the bar have narrowed the run to. */
const filter = { words: /** @type {string[]} */ ([]), status: "" };

/** @param {Case[]} cases */
function matching(cases) {
  return cases.filter((each) => {
    if (filter.status && each.status !== filter.status) return false;
    if (!filter.words.length) return true;
    const text = [each.id, each.status, ...each.tags, each.error?.message, each.error?.source].join(" ").toLowerCase();
    return filter.words.every((word) => text.includes(word));
  });
}

/**
 * The failures, with the cause that takes the most cases first.
 * @param {Case[]} cases
 */
function byCause(cases) {
  /** @type {Map<string, Cause>} */
  const causes = new Map();
  for (const each of cases) {
    if (!each.error) continue;
    const { kind, message, source } = each.error;
    const headline = message.split("\n", 1)[0];
    // The rest names one case's baseline and pixels.
    const title =
      kind === "screenshot" ? headline.replace(/(differs|has no baseline|keeps changing)\b.*/, "$1") : headline;
    const step = kind === "step" ? source.replace(/^[\s-]+/, "") : "";
    const key = [kind, title, step].join("\n");
    if (!causes.has(key)) causes.set(key, { kind: KINDS[kind] ?? kind, title, step, cases: [] });
    causes.get(key)?.cases.push(each);
  }
  return [...causes.values()].toSorted((a, b) => b.cases.length - a.cases.length);
}

/** @param {Case} each */
function caseLink(each) {
  return `#case=${encodeURIComponent(each.id).replaceAll("%2F", "/").replaceAll("%40", "@")}`;
}

/** @param {string} path relative to the report */
function fileUrl(path) {
  return `./${path.split("/").map(encodeURIComponent).join("/")}`;
}

/**
 * The address of one of an attempt's files, if it has it.
 * @param {Attempt | undefined} attempt
 * @param {string} name
 */
function evidenceUrl(attempt, name) {
  const path = attempt?.evidence?.find((each) => each.endsWith(`/${name}`));
  return path && fileUrl(path);
}

/** @type {WeakMap<object, string>} */
const delivered = new WeakMap();
/** @param {string} json */
const backlotData = (json) => document.currentScript && delivered.set(document.currentScript, json);
Object.assign(globalThis, { backlotData });

/**
 * The data of a view.js or replay.js, or null if there is none.
 * @param {string | undefined} url
 * @returns {Promise<any>}
 */
function loadData(url) {
  if (!url) return Promise.resolve(null);
  return new Promise((resolve) => {
    const done = () => {
      script.remove();
      resolve(JSON.parse(delivered.get(script) ?? "null"));
    };
    const script = h("script", { src: url, load: done, error: done });
    document.head.append(script);
  });
}
