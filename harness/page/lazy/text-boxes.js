// Where text is drawn, and what cuts it off.

/** A glyph's box is taller than its ink, so a tight line loses this much of it with no harm done. */
const SPARE_HEIGHT = 0.25;

/**
 * The boxes of one text node, a line each.
 * @param {Node} node
 */
function lineBoxes(node) {
  if (!node.nodeValue?.trim()) return [];
  const range = /** @type {Document} */ (node.ownerDocument).createRange();
  range.selectNodeContents(node);
  return Array.from(range.getClientRects()).filter(({ width, height }) => width > 0 && height > 0);
}

/**
 * The text nodes that an element shows.
 * @param {Node} element
 * @returns {Node[]}
 */
function shownTextNodes(element) {
  return Array.from(flatChildren(element)).flatMap((child) => {
    if (!isElement(child)) return child.nodeType === Node.TEXT_NODE ? [child] : [];
    const { display, visibility, opacity } = getComputedStyle(child);
    const isHidden = display === "none" || visibility !== "visible" || isClear(opacity);
    return isHidden || NEVER_DRAWN.has(child.localName) || isForReadersOnly(child) ? [] : shownTextNodes(child);
  });
}

/** @param {Element} element */
function isForReadersOnly(element) {
  const { width, height } = element.getBoundingClientRect();
  return width <= 1 && height <= 1 && getComputedStyle(element).overflowX !== "visible";
}

/**
 * The edges at which an element hides its overflow for good. An axis that scrolls, or spills, has none.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function clipOf(element, style) {
  const [across, down] = [style.overflowX, style.overflowY].map(
    (overflow) => overflow === "hidden" || overflow === "clip",
  );
  if (!(across || down) || style.display === "inline" || style.display === "contents") return null;
  // The root's overflow belongs to the viewport, and so may the body's.
  if (element.localName === "html" || element.localName === "body") return null;
  const { left, top, right, bottom } = element.getBoundingClientRect();
  const border = (/** @type {string} */ side) => parseFloat(style.getPropertyValue(`border-${side}-width`));
  return {
    left: across ? left + border("left") : -Infinity,
    right: across ? right - border("right") : Infinity,
    top: down ? top + border("top") : -Infinity,
    bottom: down ? bottom - border("bottom") : Infinity,
  };
}

/**
 * @param {DOMRect} box
 * @param {{left: number, right: number, top: number, bottom: number}} clip
 */
function lossTo(box, clip) {
  const across = Math.max(clip.left - box.left, box.right - clip.right, 0);
  const down = Math.max(clip.top - box.top, box.bottom - clip.bottom, 0);
  return {
    across: across > 0.5 ? across : 0,
    down: down > box.height * SPARE_HEIGHT ? down : 0,
    isWhole: across >= box.width || down >= box.height * (1 - SPARE_HEIGHT),
  };
}

/**
 * What hides the overflow around a text node, up to the nearest thing that scrolls.
 * @param {Node} node
 */
function* clipsAround(node) {
  let escapes = "";
  for (let at = flatParent(node); at; at = flatParent(at)) {
    const style = getComputedStyle(at);
    const holds = style.transform !== "none" || (escapes === "absolute" && style.position !== "static");
    if (escapes && !holds) continue;
    const clip = clipOf(at, style);
    if (clip) yield { element: at, style, clip };
    if (/auto|scroll/.test(style.overflowX + style.overflowY)) return;
    escapes = style.position === "absolute" || style.position === "fixed" ? style.position : "";
  }
}

/**
 * Each box of an element's text, with what it loses to each clip.
 * @param {Element} element
 */
function textPieces(element) {
  return shownTextNodes(element).flatMap((node) => {
    const clips = Array.from(clipsAround(node));
    return lineBoxes(node).map((box) => ({ box, losses: clips.map(({ clip }) => lossTo(box, clip)) }));
  });
}

/** @param {Element} element */
function isTruncated(element) {
  if (element.localName === "input") return element.scrollWidth > element.clientWidth;
  return textPieces(element).some(({ losses }) => losses.some(({ across, down }) => across || down));
}

/** @param {Element} element */
function countLines(element) {
  if (element.matches("input, textarea, select"))
    throw new Error(`the lines of ${describe(element)} cannot be measured`);
  const shown = textPieces(element).filter(({ losses }) => !losses.some(({ isWhole }) => isWhole));
  let [lines, end] = [0, -Infinity];
  for (const { top, bottom } of shown.map(({ box }) => box).toSorted((a, b) => a.top - b.top)) {
    if ((top + bottom) / 2 > end) [lines, end] = [lines + 1, bottom];
  }
  return lines;
}
