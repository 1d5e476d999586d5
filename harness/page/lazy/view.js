// What the checks on layout have in common.

/** The part of the layout that the screen shows. A page that overflows does not widen it by making a phone zoom out. */
function viewOfTab() {
  const { offsetLeft: x, offsetTop: y, width, height, scale } = /** @type {VisualViewport} */ (visualViewport);
  const { clientWidth, clientHeight } =
    (document.compatMode === "BackCompat" && document.body) || document.documentElement;
  const covered = aiming.keyboard / scale;
  return {
    x,
    y,
    width: Math.min(width, clientWidth),
    height: Math.min(height + covered, clientHeight),
    scale,
    covered,
  };
}

/**
 * Names an element in a message, at little cost.
 * @param {Element} element
 */
function briefly(element) {
  const text = element.childElementCount > 3 ? "" : fold((element.textContent ?? "").slice(0, 200));
  return text ? `${describe(element)} ${native.stringify(shorten(text, 40))}` : describe(element);
}
