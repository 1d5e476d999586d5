// What a failed step shows of the page. These run once, after the wait is over.

const MAX_CANDIDATES = 2000;

/** @param {Element} element */
function whyHidden(element) {
  for (let at = /** @type {Element | null} */ (element); at; at = flatParent(at)) {
    const { display, opacity } = getComputedStyle(at);
    const cause = display === "none" ? "display: none" : isClear(opacity) ? `opacity: ${opacity}` : "";
    if (cause) return at === element ? `has ${cause}` : `is inside ${describe(at)}, which has ${cause}`;
  }
  const { visibility } = getComputedStyle(element);
  if (visibility !== "visible") return `has visibility: ${visibility}`;
  return element.checkVisibility() ? "has no size" : "is not rendered";
}

/**
 * Locators of the same kind that do find something, for the runner to rank.
 * @param {Locator} locator
 * @returns {Locator[]}
 */
function candidatesFor(locator) {
  const elements = visibleMatches({ css: "*", within: locator.within });
  /** @type {(element: Element) => Locator[]} */
  const ways = (element) => {
    const attribute = (/** @type {string} */ name) => element.getAttribute(name) ?? [];
    if (locator.testid) return [attribute("data-testid")].flat().map((testid) => ({ testid }));
    if (locator.placeholder) return [attribute("placeholder")].flat().map((placeholder) => ({ placeholder }));
    if (locator.label) return labelTexts(element).map((label) => ({ label }));
    if (locator.role) {
      const role = isHiddenFromReaders(element) ? "" : roleOf(element);
      const name = role && accessibleName(element);
      return name ? [{ role, name }] : role === locator.role ? [{ role }] : [];
    }
    if (locator.css) {
      const names = Array.from(element.classList, (name) => `.${CSS.escape(name)}`);
      return [...(element.id ? [`#${CSS.escape(element.id)}`] : []), ...names].map((css) => ({ css }));
    }
    const hasOwnText = Array.from(element.childNodes).some((node) => !isElement(node) && showsItself(node));
    return hasOwnText ? [{ text: visibleText(element) }] : [];
  };
  return elements
    .slice(0, 10 * MAX_CANDIDATES)
    .flatMap(ways)
    .slice(0, MAX_CANDIDATES);
}

/**
 * @param {Locator} locator
 * @returns {{shown?: string[], lines?: string[], candidates?: Locator[], failing?: Locator}}
 */
function explain(locator) {
  const matches = matchesOf(locator);
  const shown = matches.filter(isVisible);
  if (shown.length) return { shown: shown.slice(0, LISTED).map(describeWithText) };
  if (matches.length)
    return { lines: matches.slice(0, LISTED).map((element) => `${describe(element)} ${whyHidden(element)}`) };
  if (locator.within && !matchesOf(locator.within).length)
    return { failing: locator.within, ...explain(locator.within) };
  for (const key of ["nth", "has_text"]) {
    const wider = visibleMatches({ ...locator, nth: null, [key]: null });
    const lines = wider.slice(0, LISTED).map((element) => `  ${describeWithText(element)}`);
    if (wider.length) return { lines: [`without \`${key}\` it finds ${wider.length}:`, ...lines] };
  }
  return { candidates: candidatesFor(locator) };
}

api.explain = explain;
