// The bar with the verdict, and the list of cases.

/** @param {() => void} refilter */
function topBar(refilter) {
  const { status, duration_ms } = report.run;
  const counts = STATUSES.flatMap((name) => {
    const count = report.cases.filter((each) => each.status === name).length;
    const click = () => {
      filter.status = filter.status === name ? "" : name;
      for (const button of counts) button.ariaPressed = String(button.dataset.status === filter.status);
      refilter();
    };
    const attributes = { click, "aria-pressed": false, "data-status": name, "aria-label": `${count} ${name}` };
    const label = [h("b", null, count.toLocaleString("en")), h("span.word", null, name.replace("-", " "))];
    return count ? [h("button.count", attributes, mark(name), label)] : [];
  });
  const flipTheme = () => {
    const { style } = document.documentElement;
    const isDark = style.colorScheme
      ? style.colorScheme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    style.colorScheme = isDark ? "light" : "dark";
  };
  return h(
    "header.bar",
    null,
    h(
      "a.brand",
      { href: "#", "aria-label": "Backlot: the whole run" },
      h("span.logo"),
      h("span.word", null, "Backlot"),
    ),
    h(`span.verdict.${status === "passed" ? "passed" : "failed"}`, null, status),
    h(".counts", null, counts),
    h("span.dim.word", null, duration(duration_ms)),
    h("button.theme", { click: flipTheme, "aria-label": "Switch between light and dark" }),
  );
}

/** @param {Case} each */
function caseName({ id, scenario }) {
  return [scenario, h("span.dim", null, id.slice(scenario.length))];
}

/** @param {Case} each */
function caseRow(each) {
  const attributes = { href: caseLink(each), "aria-current": each === openCase() ? "page" : null, title: each.id };
  const took = each.duration_ms > 0 && h("span.time", null, duration(each.duration_ms));
  return h("a.row", attributes, mark(each.status), h("span.name", null, caseName(each)), took);
}

/** What the list shows, in order: headings, and cases. */
function listEntries() {
  const cases = matching(report.cases);
  /** @type {(Case | (() => HTMLElement))[]} */
  const entries = [];
  /** @type {(heading: () => HTMLElement, members: Case[]) => void} */
  const group = (heading, members) => {
    if (members.length) entries.push(heading);
    for (const each of members) entries.push(each);
  };
  /** @type {(label: string, members: Case[], detail?: Child) => HTMLElement} */
  const heading = (label, members, detail) =>
    h("h2.group", null, h("span.label", null, label, h("span.dim", null, members.length)), detail);
  for (const { kind, title, step, cases: members } of byCause(cases)) {
    group(() => heading(kind, members, h("span.why", { title }, step || title)), members);
  }
  const earlier = matching(report.earlier);
  group(() => heading("Failed in an earlier run", earlier), earlier);
  for (const status of STATUSES) {
    const members = cases.filter((each) => each.status === status && !each.error);
    group(() => heading(status.replace("-", " "), members), members);
  }
  return entries;
}

/** @param {HTMLElement} list */
function showList(list) {
  const entries = listEntries();
  fill(list, entries.length === 0 && empty("No case matches."));
  paged(list, entries, (entry) => (typeof entry === "function" ? entry() : caseRow(entry)));
}
