// The accessibility tree, as lines in reading order.

/** @typedef {{depth: number, role: string, name?: string, states?: Record<string, string>}} OutlineLine */

const WITHOUT_LINE = new Set(["", "none", "generic"]);
/** Readers are told nothing of what is inside these. */
const LEAF_ROLES = new Set(
  "button checkbox img meter option progressbar radio searchbox separator slider switch tab".split(" "),
);

/**
 * @param {any} element
 * @param {string} role
 */
function statesOf(element, role) {
  const current = element.getAttribute("aria-current");
  const states = {
    checked: checkedState(element),
    current: current === null ? null : String(current !== "false"),
    disabled: element.matches(":disabled, [aria-disabled=true]") || null,
    expanded: element.localName === "summary" ? element.parentElement?.open : element.getAttribute("aria-expanded"),
    level: element.getAttribute("aria-level") ?? (role === "heading" ? /\d/.exec(element.localName)?.[0] : null),
    pressed: element.getAttribute("aria-pressed"),
    selected: element.localName === "option" ? element.selected : element.getAttribute("aria-selected"),
  };
  const given = Object.entries(states).filter(([, value]) => value !== null && value !== undefined);
  return Object.fromEntries(given.map(([name, value]) => [name, String(value)]));
}

/** @param {Element} root */
function outlineOf(root) {
  /** @type {OutlineLine[]} */
  const lines = [];
  let text = "";
  /** @param {number} depth */
  const endText = (depth) => {
    const name = fold(text);
    if (name) lines.push({ depth, role: "text", name });
    text = "";
  };
  /**
   * @param {Element} element
   * @param {number} depth
   */
  const visit = (element, depth) => {
    if (NEVER_DRAWN.has(element.localName) || element.getAttribute("aria-hidden") === "true") return;
    const { display, visibility } = getComputedStyle(element);
    if (display !== "contents" && !element.checkVisibility() && !element.matches("option, optgroup")) return;
    const role = visibility === "visible" ? roleOf(element) : "";
    const hasLine = !WITHOUT_LINE.has(role);
    const breaksText = hasLine || (display !== "inline" && display !== "contents") || element.localName === "br";
    if (breaksText) endText(depth);
    const name = (hasLine && accessibleName(element)) || undefined;
    const at = hasLine ? lines.push({ depth, role, name, states: statesOf(element, role) }) : -1;
    if (element.matches("input, textarea")) {
      if (element.matches(`textarea, ${TYPED_INPUTS}:not([type=password])`)) text = /** @type {any} */ (element).value;
    } else if (!LEAF_ROLES.has(role)) {
      for (const child of flatChildren(element)) {
        if (isElement(child)) visit(child, depth + Number(hasLine));
        else if (child.nodeType === Node.TEXT_NODE && visibility === "visible") text += child.nodeValue;
      }
    }
    if (lines.length === at && fold(text) === name) text = "";
    if (breaksText) endText(depth + Number(hasLine));
  };
  visit(root, 0);
  endText(0);
  return lines;
}
