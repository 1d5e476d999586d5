// Finds the elements that a locator names.

/** @typedef {string | {regex: string, flags?: string}} TextMatch */

/**
 * @typedef {object} Locator
 * @property {string | null} [role]
 * @property {TextMatch | null} [name]
 * @property {TextMatch | null} [label]
 * @property {TextMatch | null} [text]
 * @property {TextMatch | null} [placeholder]
 * @property {string | null} [testid]
 * @property {string | null} [css]
 * @property {TextMatch | null} [has_text]
 * @property {Locator | null} [within]
 * @property {number | null} [nth]
 */

const LISTED = 5;

/**
 * @param {TextMatch} wanted
 * @param {boolean} [partial]
 * @returns {(folded: string) => boolean}
 */
function textTest(wanted, partial) {
  if (typeof wanted !== "string") {
    const pattern = new RegExp(wanted.regex, wanted.flags);
    return (text) => text.search(pattern) >= 0;
  }
  const literal = fold(wanted);
  return (text) => (partial ? text.includes(literal) : text === literal);
}

/**
 * The innermost elements whose whole text matches.
 * @param {(Document | Element | ShadowRoot)[]} roots
 * @param {TextMatch} wanted
 */
function withText(roots, wanted) {
  const test = textTest(wanted);
  const literal = typeof wanted === "string" ? fold(wanted) : null;
  const squeezed = literal?.replaceAll(" ", "");
  /** @type {Set<Element>} */
  const tried = new Set();
  /** @type {Element[]} */
  const found = [];
  /** @param {Element | null} element */
  const climb = (element) => {
    for (; element && !tried.has(element) && !NEVER_DRAWN.has(element.localName); element = flatParent(element)) {
      tried.add(element);
      const texts = spellings(element);
      if (texts.some(test) && element.localName !== "slot") return found.push(element);
      // An ancestor only adds text, so it cannot match once there is text that does not belong.
      if (element === roots[0] || (squeezed !== undefined && !squeezed.includes(texts[1].replaceAll(" ", "")))) break;
    }
  };
  for (const root of roots) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode());) {
      const start = (node.nodeValue ?? "").trimStart();
      // The first piece of a match starts as the whole does.
      if (start && (!literal || (start[0] === literal[0] && literal.startsWith(fold(start))))) climb(flatParent(node));
    }
    root.querySelectorAll("input:is([type=button], [type=submit], [type=reset])").forEach(climb);
  }
  const holders = new Set();
  for (const element of found)
    for (let at = flatParent(element); at && !holders.has(at); at = flatParent(at)) holders.add(at);
  return found.filter((element) => !holders.has(element));
}

/**
 * @param {Locator} locator
 * @returns {(Document | Element)[]}
 */
function scopesOf(locator) {
  if (!locator.within) return [document];
  const holders = matchesOf(locator.within);
  return holders.flatMap((element) => {
    if (element.localName !== "iframe") return element;
    const inner = /** @type {HTMLIFrameElement} */ (element).contentDocument;
    if (inner || !isVisible(element)) return inner ?? [];
    if (holders.filter(isVisible).length === 1) throw new ForeignFrame(element, locator);
    throw new Error(
      `${describe(element)} is on another origin, so \`within\` must match it alone; narrow it with \`nth\``,
    );
  });
}

/**
 * Every match, hidden ones too, in reading order. With `nth`, that one of the visible matches.
 * @param {Locator} locator
 * @returns {Element[]}
 */
function matchesOf(locator) {
  const { role, name, label, text, placeholder, testid, css, has_text, nth } = locator;
  const given = (/** @type {unknown} */ key) => key !== null && key !== undefined;
  const wantedRole = role && canonicalRole(role);
  const selectors = [
    css,
    given(testid) && `[data-testid="${CSS.escape(testid ?? "")}"]`,
    wantedRole && roleSelector(wantedRole),
    given(placeholder) && "[placeholder], [aria-placeholder]",
    given(label) && "[aria-label], [aria-labelledby], input, select, textarea, button, meter, output, progress",
  ].flatMap((selector) => (typeof selector === "string" ? [selector] : []));
  // A bad selector must be an error even when there is nothing to try it on.
  if (given(css)) document.createDocumentFragment().querySelector(css ?? "");

  const scopes = scopesOf(locator);
  let needsSorting = scopes.length > 1;
  let elements = scopes.flatMap((root) => {
    const roots = rootsUnder(root);
    needsSorting ||= roots.length > 1;
    if (selectors.length) return roots.flatMap((each) => Array.from(each.querySelectorAll(selectors[0])));
    return withText(roots, text ?? "");
  });
  if (scopes.length > 1) elements = [...new Set(elements)];

  /**
   * @param {TextMatch | null | undefined} wanted
   * @param {(element: Element) => string[]} textsOf
   * @param {boolean} [partial]
   */
  const narrow = (wanted, textsOf, partial) => {
    if (wanted === null || wanted === undefined) return;
    const test = textTest(wanted, partial);
    elements = elements.filter((element) => textsOf(element).some(test));
  };
  for (const selector of selectors.slice(1)) elements = elements.filter((element) => element.matches(selector));
  if (typeof name === "string") {
    const literal = fold(name);
    elements = elements.filter((element) => mayBeNamed(element, literal));
  }
  if (given(label)) elements = elements.filter(isLabelled);
  if (wantedRole) elements = elements.filter((element) => roleOf(element) === wantedRole);
  narrow(placeholder, (element) => [fold(element.getAttribute("placeholder") ?? element.ariaPlaceholder ?? "")]);
  narrow(label, labelTexts);
  narrow(name, (element) => [accessibleName(element)]);
  if (selectors.length) narrow(text, spellings);
  narrow(has_text, spellings, true);
  if (wantedRole) elements = elements.filter((element) => !isHiddenFromReaders(element));

  if (needsSorting) elements = inReadingOrder(elements);
  if (typeof nth !== "number") return elements;
  const chosen = elements.filter(isVisible).at(nth);
  return chosen ? [chosen] : [];
}

/** @param {Locator} locator */
function visibleMatches(locator) {
  return matchesOf(locator).filter(isVisible);
}

/** @param {Locator} locator */
api.count = (locator) => visibleMatches(locator).length;
