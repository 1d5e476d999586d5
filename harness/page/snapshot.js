// The document as plain data, for the evidence of a failure: every node, and its place in the accessibility tree.

const SNAPSHOT_NODES = 5000;
const SNAPSHOT_REAL_MS = 700;
const SNAPSHOT_TEXT = 300;

/**
 * @typedef {object} SnapshotPlace Where a node's children stand.
 * @property {number} depth
 * @property {number | null} level in the accessibility tree; null under what readers do not get
 * @property {boolean} named whether an ancestor's name already says their text
 * @property {number} x of their document in the visual viewport
 * @property {number} y
 */

/** @param {any} element */
function statesOf(element) {
  const states = ["checked", "disabled", "required", "selected", "open"].filter((name) => element[name] === true);
  for (const name of ["checked", "pressed", "expanded", "selected", "current", "disabled", "invalid", "busy"]) {
    const value = element.getAttribute(`aria-${name}`);
    if (value) states.push(value === "true" ? name : `${name}=${fold(value)}`);
  }
  if (element.matches(":focus")) states.push("focused");
  if (element.matches("textarea, select, input:not([type=checkbox], [type=radio], [type=password])") && element.value) {
    states.push(`value=${native.stringify(shorten(element.value, SNAPSHOT_TEXT))}`);
  }
  return states;
}

/**
 * @param {Element} element
 * @param {SnapshotPlace} place
 */
function snapshotElement(element, place) {
  const isSecret = (/** @type {Attr} */ { name }) => name === "value" && element.matches("input[type=password]");
  // An icon's drawing attributes would drown the rest.
  const telling = Array.from(element.attributes).filter(
    ({ name }) => element.localName !== "svg" || /^(id|class|role|aria-|data-)/.test(name),
  );
  const attributes = telling.map((it) => [it.name, isSecret(it) ? "…" : shorten(it.value, SNAPSHOT_TEXT)]);
  const { x, y, width, height } = element.getBoundingClientRect();
  const bounds = isVisible(element) ? [place.x + x, place.y + y, width, height].map(Math.round) : null;
  const level = element.getAttribute("aria-hidden") === "true" ? null : place.level;
  const role = level !== null && bounds ? roleOf(element).replace(/^none$/, "") : "";
  const node = { depth: place.depth, tag: element.localName, attributes, bounds, states: statesOf(element) };
  const inside = { ...place, depth: place.depth + 1, level };
  if (element.localName === "iframe")
    [inside.x, inside.y] = [place.x + x + element.clientLeft, place.y + y + element.clientTop];
  if (!role || level === null) return { node, inside };
  const name = shorten(accessibleName(element), SNAPSHOT_TEXT);
  const named = place.named || (NAMED_BY_CONTENT.has(role) && name === visibleText(element));
  return { node: { ...node, level, role, name }, inside: { ...inside, level: level + 1, named } };
}

/**
 * @param {any} element
 * @returns {Node[]}
 */
function snapshotChildren(element) {
  if (["script", "style", "svg"].includes(element.localName)) return [];
  const framed = element.contentDocument?.documentElement;
  return framed ? [framed] : Array.from(flatChildren(element));
}

api.snapshot = () => {
  const { width, offsetLeft, offsetTop } = scope.visualViewport;
  const deadline = native.now() + SNAPSHOT_REAL_MS;
  const nodes = [];
  /** @type {[Node, SnapshotPlace][]} */
  const pending = [];
  const top = { depth: 0, level: 0, named: false, x: -offsetLeft, y: -offsetTop };
  if (document.documentElement) pending.push([document.documentElement, top]);
  for (let next; nodes.length < SNAPSHOT_NODES && native.now() < deadline && (next = pending.pop());) {
    const [each, place] = next;
    if (isElement(each)) {
      const { node, inside } = snapshotElement(each, place);
      nodes.push(node);
      for (const child of snapshotChildren(each).toReversed()) pending.push([child, inside]);
    } else if (each.nodeType === Node.TEXT_NODE && each.nodeValue?.trim()) {
      const level = !place.named && showsItself(each) ? place.level : null;
      nodes.push({ depth: place.depth, text: shorten(fold(each.nodeValue), SNAPSHOT_TEXT), level });
    }
  }
  return { url: shorten(location.href, SNAPSHOT_TEXT), width, nodes, cut: pending.length > 0 };
};
