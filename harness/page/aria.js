// Roles and accessible names, after HTML-AAM and the accessible name computation.

const INSIDE_SECTION = ":is(article, aside, main, nav, section) *";
const NAMED = ":is([aria-label], [aria-labelledby], [title])";
const NAMED_OTHERWISE = "[title], [alt], [placeholder], fieldset, table, figure, svg, slot";

/** @type {Record<string, string>} The elements that have each role without saying so. The first match counts. */
const IMPLIED_ROLES = {
  article: "article",
  banner: `header:not(${INSIDE_SECTION})`,
  blockquote: "blockquote",
  button: "button, summary, input:is([type=button], [type=submit], [type=reset], [type=image], [type=file])",
  caption: "caption",
  gridcell: ":is([role=grid], [role=treegrid]) td",
  cell: "td",
  checkbox: "input[type=checkbox]",
  code: "code",
  rowheader: "th:is([scope=row], [scope=rowgroup], tbody th:not([scope]):has(~ td))",
  columnheader: "th",
  listbox: "datalist, select:is([multiple], [size]:not([size='1']))",
  combobox: "select, input[list]",
  complementary: "aside",
  contentinfo: `footer:not(${INSIDE_SECTION})`,
  definition: "dd",
  deletion: "del, s",
  dialog: "dialog",
  emphasis: "em",
  figure: "figure",
  form: "form",
  group: "details, fieldset, optgroup, address",
  heading: "h1, h2, h3, h4, h5, h6",
  img: `img:not([alt=""]), svg${NAMED}, svg:has(> title)`,
  insertion: "ins",
  link: "a[href], area[href]",
  list: "ul, ol, menu",
  listitem: "li",
  main: "main",
  mark: "mark",
  math: "math",
  meter: "meter",
  navigation: "nav",
  option: "option",
  paragraph: "p",
  progressbar: "progress",
  radio: "input[type=radio]",
  region: `section${NAMED}`,
  row: "tr",
  rowgroup: "thead, tbody, tfoot",
  search: "search",
  searchbox: "input[type=search]",
  separator: "hr",
  slider: "input[type=range]",
  spinbutton: "input[type=number]",
  status: "output",
  strong: "strong",
  subscript: "sub",
  superscript: "sup",
  table: "table",
  term: "dt, dfn",
  textbox: "textarea, input:not([type=hidden], [type=color])",
  time: "time",
};

const NAMED_BY_CONTENT = new Set(
  "button cell checkbox columnheader gridcell heading link menuitem menuitemcheckbox menuitemradio option radio row rowheader switch tab tooltip treeitem".split(
    " ",
  ),
);

/** @type {Map<string, [string, string][]>} The entries of `IMPLIED_ROLES` that mention each tag. */
const rolesByTag = new Map();

/** @param {string} role */
function canonicalRole(role) {
  return { image: "img", presentation: "none" }[role] ?? role;
}

/** @param {Element} element */
function roleOf(element) {
  const explicit = element.getAttribute("role")?.trim().split(/\s+/)[0];
  if (explicit) return canonicalRole(explicit.toLowerCase());
  const tag = element.localName;
  let candidates = rolesByTag.get(tag);
  if (!candidates) {
    candidates = Object.entries(IMPLIED_ROLES).filter(([, selector]) => selector.split(/[^\w]+/).includes(tag));
    rolesByTag.set(tag, candidates);
  }
  return candidates.find(([, selector]) => element.matches(selector))?.[0] ?? "";
}

/**
 * A selector for every element that may have a role.
 * @param {string} role
 */
function roleSelector(role) {
  return [IMPLIED_ROLES[role], role === "img" || role === "none" ? "[role]" : `[role~="${CSS.escape(role)}" i]`]
    .filter(Boolean)
    .join();
}

/**
 * @param {any} element
 * @returns {string | null} `true`, `false` or `mixed`, for what can be checked
 */
function checkedState(element) {
  const control = element.closest("label")?.control ?? element;
  if (control.matches("input:is([type=checkbox], [type=radio])"))
    return control.indeterminate ? "mixed" : String(control.checked);
  return element.getAttribute("aria-checked") ?? (/checkbox|radio$|switch/.test(roleOf(element)) ? "false" : null);
}

/** @param {Element | null} element */
function isHiddenFromReaders(element) {
  while (element && element.getAttribute("aria-hidden") !== "true") element = flatParent(element);
  return element !== null;
}

/** @param {Element} element */
function labellingElements(element) {
  const root = /** @type {Document} */ (element.getRootNode());
  const ids = element.getAttribute("aria-labelledby")?.trim().split(/\s+/) ?? [];
  return ids.flatMap((id) => root.getElementById(id) ?? []);
}

/**
 * `element.labels` searches the whole document each time. This is filled once per root and question.
 * @type {Map<Node, Map<Element | null, Element[]>>}
 */
const labelsByRoot = new Map();

/** @param {Element} element */
function labelsOf(element) {
  if (!("labels" in element)) return [];
  const root = /** @type {Document} */ (element.getRootNode());
  if (!labelsByRoot.has(root)) {
    if (labelsByRoot.size === 0) queueMicrotask(() => labelsByRoot.clear());
    labelsByRoot.set(
      root,
      Map.groupBy(root.querySelectorAll("label"), (label) => label.control),
    );
  }
  return labelsByRoot.get(root)?.get(element) ?? [];
}

/**
 * Each text that labels an element, as opposed to the text inside it.
 * @param {Element} element
 */
function labelTexts(element) {
  const named = labellingElements(element).map((label) => nameFrom(label, element, true));
  const labels = labelsOf(element).map((label) => nameFrom(label, element, false));
  return [named.join(" "), element.getAttribute("aria-label") ?? "", ...labels].map(fold).filter(Boolean);
}

/** @param {Element} element */
function accessibleName(element) {
  const named = fold(
    labellingElements(element)
      .map((label) => nameFrom(label, element, true))
      .join(" "),
  );
  const labels = () =>
    fold(
      labelsOf(element)
        .map((label) => nameFrom(label, element, false))
        .join(" "),
    );
  const content = () => (NAMED_BY_CONTENT.has(roleOf(element)) ? fold(contentName(element, element, false)) : "");
  const attribute = (/** @type {string} */ name) => fold(element.getAttribute(name) ?? "");
  return (
    named ||
    attribute("aria-label") ||
    labels() ||
    nativeName(element) ||
    content() ||
    attribute("title") ||
    attribute("placeholder")
  );
}

/**
 * Rules an element out without asking for its styles: text directly inside it is part of any name that its content gives.
 * @param {Element} element
 * @param {string} name folded
 */
function mayBeNamed(element, name) {
  const first = element.firstChild;
  if (first?.nodeType !== Node.TEXT_NODE || name.includes(fold(first.nodeValue ?? ""))) return true;
  return element.matches(NAMED_OTHERWISE) || element.shadowRoot !== null || isLabelled(element);
}

/** @param {Element} element */
function isLabelled(element) {
  return element.hasAttribute("aria-label") || element.hasAttribute("aria-labelledby") || labelsOf(element).length > 0;
}

/**
 * The name that HTML gives some elements through an attribute or a child.
 * @param {any} element
 * @returns {string}
 */
function nativeName(element) {
  if (element.localName === "input" && ["button", "submit", "reset"].includes(element.type)) {
    return element.value || { submit: "Submit", reset: "Reset" }[String(element.type)] || "";
  }
  const caption = { fieldset: "legend", table: "caption", figure: "figcaption", svg: "title" }[
    String(element.localName)
  ];
  return fold(
    (caption ? element.querySelector(`:scope > ${caption}`)?.textContent : element.getAttribute("alt")) ?? "",
  );
}

/**
 * What an element adds to the name of `subject`.
 * @param {any} element
 * @param {Element} subject
 * @param {boolean} referenced whether `aria-labelledby` led here, which is followed only once
 * @returns {string}
 */
function nameFrom(element, subject, referenced) {
  if (
    element !== subject &&
    element.matches("select, textarea, input:not([type=checkbox], [type=radio], [type=image])")
  ) {
    return element.selectedOptions?.[0]?.label ?? element.value;
  }
  const named = referenced ? [] : labellingElements(element).map((label) => nameFrom(label, subject, true));
  const own = named.join(" ") || element.getAttribute("aria-label")?.trim() || nativeName(element);
  if (own) return ` ${own} `;
  const content = contentName(element, subject, referenced);
  return content.trim() ? content : (element.getAttribute("title") ?? content);
}

/**
 * @param {Element} element
 * @param {Element} subject
 * @param {boolean} referenced
 */
function contentName(element, subject, referenced) {
  /** @param {string} pseudo */
  const generated = (pseudo) => /"((?:[^"\\]|\\.)*)"$/.exec(getComputedStyle(element, pseudo).content)?.[1] ?? "";
  let name = generated("::before");
  for (const child of flatChildren(element)) {
    if (child.nodeType === Node.TEXT_NODE) name += child.nodeValue;
    if (!isElement(child) || child === subject || NEVER_DRAWN.has(child.localName)) continue;
    const { display, visibility } = getComputedStyle(child);
    if (display === "none" || visibility !== "visible" || child.getAttribute("aria-hidden") === "true") continue;
    const edge = (display === "inline" || display === "contents") && child.localName !== "br" ? "" : " ";
    name += edge + nameFrom(child, subject, referenced) + edge;
  }
  return name + generated("::after");
}
