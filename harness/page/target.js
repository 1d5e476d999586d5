// Decides whether an element can take real input, and where.

const aiming = {
  /** @type {any} The element of the last answer, for the call that acts on it. */
  element: undefined,
  /** How much of the screen an on-screen keyboard covers. */
  keyboard: 0,
};
/** @type {{x: number, y: number, now: number} | undefined} */
let lastPlace;

/** @typedef {{x: number, y: number}} Point */

/** @param {Element} element */
function isDisabled(element) {
  const control =
    element.closest("button, input, select, textarea, option") ??
    /** @type {any} */ (element.closest("label"))?.control;
  let marked = /** @type {Element | null} */ (element);
  while (marked && !marked.hasAttribute("aria-disabled")) marked = flatParent(marked);
  return Boolean(control?.matches(":disabled")) || marked?.getAttribute("aria-disabled") === "true";
}

/**
 * @param {Document} inner
 * @param {Point} point
 */
function elementAt(inner, { x, y }) {
  let hit = inner.elementFromPoint(x, y);
  for (let deeper; (deeper = hit?.shadowRoot?.elementFromPoint(x, y)) && deeper !== hit;) hit = deeper;
  return hit;
}

/**
 * Whether input that lands on `hit` reaches `element`.
 * @param {Element} element
 * @param {Element} hit
 */
function reaches(element, hit) {
  if (flatContains(element, hit) || labelsOf(element).some((label) => flatContains(label, hit))) return true;
  // Slotted text is hit as its host, and the label of a button may let input fall through to the button.
  const isSlottedInto = hit.shadowRoot?.contains(element) && element.querySelector("slot");
  return Boolean(isSlottedInto) || element.closest("button, a[href], label, [role=button]") === hit;
}

/**
 * A point of a frame's viewport in the viewport that holds the frame.
 * @param {Element} frame
 * @param {Point} point
 */
function outOfFrame(frame, { x, y }) {
  const { offsetWidth, offsetHeight, clientLeft, clientTop } = /** @type {HTMLElement} */ (frame);
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  const box = frame.getBoundingClientRect();
  return {
    x: box.x + ((clientLeft + parseFloat(paddingLeft) + x) * box.width) / offsetWidth,
    y: box.y + ((clientTop + parseFloat(paddingTop) + y) * box.height) / offsetHeight,
  };
}

/**
 * Follows a point from an element out through its frames, and stops at whatever is in the way.
 * @param {Element} element
 * @param {Point} point
 * @returns {{point: Point} | {cover: Element | null}}
 */
function follow(element, point) {
  const hit = elementAt(element.ownerDocument, point);
  if (!hit || !reaches(element, hit)) return { cover: hit };
  const frame = element.ownerDocument === document ? null : element.ownerDocument.defaultView?.frameElement;
  return frame ? follow(frame, outOfFrame(frame, point)) : { point };
}

/**
 * A point of the viewport that holds an element, in the tab's viewport.
 * @param {Element} element
 * @param {Point} point
 * @returns {Point}
 */
function inTab(element, point) {
  const frame = element.ownerDocument === document ? null : element.ownerDocument.defaultView?.frameElement;
  if (frame) return inTab(frame, outOfFrame(frame, point));
  const { x = 0, y = 0, scaleX = 1, scaleY = 1 } = inquiry.placement ?? {};
  return { x: x + point.x * scaleX, y: y + point.y * scaleY };
}

/**
 * An element's box in the tab's viewport.
 * @param {Element} element
 */
function boxOf(element) {
  const { left, top, right, bottom } = ownBoxes(element, true)[0];
  const [start, end] = [inTab(element, { x: left, y: top }), inTab(element, { x: right, y: bottom })];
  return { ...start, width: end.x - start.x, height: end.y - start.y };
}

/**
 * @param {Element} element
 * @param {boolean} whole one box around all of it, and not one for each line
 */
function ownBoxes(element, whole) {
  /** @type {Element | Range} */
  let measured = element;
  if (element.getClientRects().length === 0) {
    measured = element.ownerDocument.createRange();
    measured.selectNodeContents(element);
  }
  return whole ? [measured.getBoundingClientRect()] : Array.from(measured.getClientRects());
}

/**
 * The middle of each of an element's boxes, or of the part of it that the viewport shows.
 * @param {Element} element
 */
function middles(element) {
  const { innerWidth, innerHeight } = element.ownerDocument.defaultView ?? window;
  return ownBoxes(element, false).flatMap((box) => {
    const [left, right] = [Math.max(box.left, 0), Math.min(box.right, innerWidth)];
    const [top, bottom] = [Math.max(box.top, 0), Math.min(box.bottom, innerHeight)];
    return left < right && top < bottom ? [{ x: (left + right) / 2, y: (top + bottom) / 2 }] : [];
  });
}

/** @param {Element} element */
function centreOf(element) {
  const { x, y, width, height } = boxOf(element);
  return { x: x + width / 2, y: y + height / 2 };
}

/**
 * @param {Point} a
 * @param {Point} b
 */
function areApart(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y) > 0.01;
}

const PAINT_ONLY =
  /color|opacity|shadow|outline|background|fill|stroke|filter|visibility|radius|^(offset|computedOffset|easing|composite)$/i;

/**
 * Looks ahead in the running animations, without moving the clock.
 * @param {Element} element
 */
function isMovedByAnimation(element) {
  const animations = runningAnimations().filter(({ effect }) =>
    /** @type {KeyframeEffect} */ (effect)
      .getKeyframes()
      .some((frame) => Object.keys(frame).some((name) => !PAINT_ONLY.test(name))),
  );
  if (animations.length === 0) return false;
  const before = centreOf(element);
  const times = animations.map((animation) => Number(animation.currentTime));
  animations.forEach((animation, at) => {
    const ahead = Number.isFinite(timeLeft(animation)) ? timeLeft(animation) * 0.9 : 5 * FRAME_MS;
    animation.currentTime = times[at] + ahead * animation.playbackRate;
  });
  const moves = areApart(before, centreOf(element));
  animations.forEach((animation, at) => (animation.currentTime = times[at]));
  return moves;
}

/**
 * Script can only be caught moving an element by letting a frame go by.
 * @param {Element} element
 * @param {boolean} sameAsBefore whether the last answer was about this element
 */
function mayBeMovedByScript(element, sameAsBefore) {
  const place = { ...centreOf(element), now: clock.shared ? clock.now : native.now() };
  if (!sameAsBefore || !lastPlace || areApart(lastPlace, place)) lastPlace = place;
  return (!clock.shared || isAnimatingByScript()) && place.now - lastPlace.now < (clock.shared ? 2 : 1) * FRAME_MS;
}

const TYPED_INPUTS =
  "input:not([type=button], [type=submit], [type=reset], [type=image], [type=file], [type=checkbox], [type=radio])";

/**
 * @param {object} question
 * @param {Locator} question.locator
 * @param {"point" | "rest" | "edit" | "focus" | "find"} question.purpose as the runner's `Purpose`
 * @param {Point | null} question.at from the element's corner, in place of its middle
 * @param {boolean} question.fresh whether this is the step's first try
 * @param {boolean} question.patient whether the step has time to wait
 */
api.aim = ({ locator, purpose, at, fresh, patient }) => {
  const found = matchesOf(locator);
  let matches = found.filter(isVisible);
  // A file input is most often hidden behind a button of the app's own.
  if (purpose === "find" && !matches.length) matches = found.filter((it) => it.matches("input[type=file]"));
  if (matches.length !== 1) return { matches: matches.length };
  const element =
    purpose === "edit" ? (/** @type {any} */ (matches[0].closest("label"))?.control ?? matches[0]) : matches[0];
  const sameAsBefore = !fresh && aiming.element === element;
  aiming.element = element;
  const ready = (/** @type {Point | null} */ point) => ({ ready: { box: boxOf(element), point } });

  if (purpose === "find") return ready(null);
  if (purpose === "edit" && !element.matches(`textarea, ${TYPED_INPUTS}`) && !element.isContentEditable) {
    return { error: `${describe(element)} is not a text field` };
  }
  if (purpose !== "rest" && isDisabled(element)) return { waiting: `${describe(element)} is disabled` };
  if (purpose === "edit" && element.readOnly) return { waiting: `${describe(element)} is read-only` };
  if (purpose === "focus") return ready(null);
  if (isMovedByAnimation(element) || (mayBeMovedByScript(element, sameAsBefore) && patient)) {
    return { waiting: `${describe(element)} is moving` };
  }

  const corner = at && ownBoxes(element, true)[0];
  const landing = land(element, corner ? [{ x: corner.x + at.x, y: corner.y + at.y }] : middles(element));
  return "point" in landing ? ready(landing.point) : landing;
};

/**
 * The first of these points at which input reaches the element, or else what is in the way.
 * @param {Element} element
 * @param {Point[]} points
 * @returns {{point: Point} | {blocked: string} | {waiting: string}} a point of the tab's visual viewport,
 *   or from a frame of another origin one of its layout viewport
 */
function land(element, points) {
  const tries = points.map((point) => follow(element, point));
  const { offsetLeft = 0, offsetTop = 0, width = Infinity, height = Infinity } = visualViewport ?? {};
  let where = "outside the viewport";
  for (const each of tries) {
    if (!("point" in each)) continue;
    if (window !== top) return { point: inTab(document.documentElement, each.point) };
    const point = { x: each.point.x - offsetLeft, y: each.point.y - offsetTop };
    if (point.x >= 0 && point.y >= 0 && point.x < width && point.y < height) return { point };
    if (aiming.keyboard && point.y >= height) where = "under the keyboard";
  }
  const cover = tries.flatMap((each) => ("cover" in each && each.cover) || [])[0];
  if (!cover) return { blocked: `${describe(element)} is ${where}` };
  if (element.closest("[inert]")) return { waiting: `${describe(element)} is inert` };
  const ignoresInput = getComputedStyle(element).pointerEvents === "none";
  return { blocked: ignoresInput ? `${describe(element)} has pointer-events: none` : `covered by ${describe(cover)}` };
}

/**
 * Whether input at a point of the tab's viewport gets into the frame to which the last question was passed on.
 * @param {Point} point
 */
api.landInFrame = (point) => {
  const frame = /** @type {Element} */ (inquiry.frame);
  const [origin, unit] = [0, 1].map((at) => inTab(frame, { x: at, y: at }));
  return land(frame, [
    { x: (point.x - origin.x) / (unit.x - origin.x), y: (point.y - origin.y) / (unit.y - origin.y) },
  ]);
};

/** @param {ScrollLogicalPosition} block */
api.reveal = (block) => aiming.element?.scrollIntoView({ block, inline: block, behavior: "instant" });

/** @param {any} element */
function takeFocus(element) {
  let host = element;
  while (host.isContentEditable && host.parentElement?.isContentEditable) host = host.parentElement;
  host.focus();
  if (!host.matches(":focus-within")) throw new Error(`${describe(element)} does not take the focus`);
}

api.focus = () => takeFocus(aiming.element);

/**
 * Selects a field's text so that typing replaces it. Pickers take no typing, so they get their value here.
 * @param {string} text
 * @returns {boolean} whether the text is still to be typed
 */
api.prepareFill = (text) => {
  const field = aiming.element;
  takeFocus(field);
  if (field.isContentEditable) {
    field.ownerDocument.getSelection().selectAllChildren(field);
    return true;
  }
  if (field.type === "number" && Number.isNaN(Number(text))) throw new Error(`${describe(field)} takes only a number`);
  if (!["color", "date", "datetime-local", "month", "range", "time", "week"].includes(field.type)) {
    field.select();
    return true;
  }
  // React watches the field's own `value`, and ignores an event after a change that it saw.
  Reflect.set(Object.getPrototypeOf(field), "value", text, field);
  if (field.value !== text.toLowerCase() && field.value !== text)
    throw new Error(`${describe(field)} does not take that value`);
  for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
  return false;
};
