// What the runner needs to know and do around a screenshot, a still or a film's frame.

/** @type {Animation[]} */
let caretStyles = [];

/**
 * Whether the page is still on its way to how it will look.
 * @param {{within: number, loadLazy: boolean}} question only animations that end `within` this time count
 */
api.pictureIsDue = ({ within, loadLazy }) => {
  const roots = [document, ...Array.from(rendering.shadowRoots, (root) => root.deref() ?? []).flat()];
  const all = (/** @type {string} */ css) => roots.flatMap((root) => Array.from(root.querySelectorAll(css)));
  const lazy = loadLazy
    ? all('img[loading="lazy" i], iframe[loading="lazy" i]').filter((it) => it.checkVisibility())
    : [];
  for (const element of lazy) element.setAttribute("loading", "eager");
  const images = /** @type {HTMLImageElement[]} */ (all("img"));
  const isAwaited = (/** @type {HTMLImageElement} */ image) =>
    !image.complete && (image.loading !== "lazy" || middles(image).length > 0);
  return {
    startedLoads: lazy.length > 0,
    loading: document.fonts.status === "loading" || images.some(isAwaited),
    animating: runningAnimations().some((animation) => timeLeft(animation) <= within),
  };
};

/**
 * The box of the only match in the viewport, once it has been scrolled to if `reveal` asks.
 * @param {{locator: Locator, reveal: boolean}} question
 */
api.onlyBox = ({ locator, reveal }) => {
  const matches = visibleMatches(locator);
  if (matches.length !== 1) return { matches: matches.length };
  if (reveal) matches[0].scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  return { matches: 1, box: boxOf(matches[0]) };
};

/** @param {Locator[]} locators */
api.everyBox = (locators) => locators.flatMap(visibleMatches).map(boxOf);

/**
 * The caret blinks by real time. An animation restyles it with no change to the DOM, and under any policy.
 * @param {"hidden" | "steady" | null} style
 */
api.styleCaret = (style) => {
  for (const animation of caretStyles) animation.cancel();
  const steady = style === "steady" && CSS.supports("caret-animation", "manual");
  const keyframes = steady ? { caretAnimation: ["manual", "manual"] } : { caretColor: ["transparent", "transparent"] };
  const roots = style ? [document, ...Array.from(rendering.shadowRoots, (root) => root.deref())] : [];
  const focused = roots.flatMap((root) => root?.activeElement ?? []);
  const editable = focused.filter(
    (it) => it.matches("input, textarea") || /** @type {HTMLElement} */ (it).isContentEditable,
  );
  caretStyles = editable.map((element) => element.animate(keyframes, { fill: "forwards" }));
};

/** All the text that a picture of this document could show. */
api.shownText = () => {
  const fields = rootsUnder(document).flatMap((root) => Array.from(root.querySelectorAll("input, textarea")));
  const typed = /** @type {HTMLInputElement[]} */ (fields)
    .filter(isVisible)
    .map(({ type, value, placeholder }) => (type === "password" ? "" : value) || placeholder);
  const text = document.documentElement ? markedText(document.documentElement) : "";
  const blocks = [document.title, text, ...typed].join(BLOCK_EDGE);
  return blocks.replaceAll(BLOCK_EDGE, "\n");
};

api.titleAndTime = () => {
  const now = new native.Date(clock.shared ? clock.now : 0);
  return [document.title, `${now.getHours()}:${String(now.getMinutes()).padStart(2, "0")}`];
};

/** Changes whenever a timer has run or an animation has moved. */
api.motion = () => `${stirs} ${runningAnimations().length && clock.now}`;

/**
 * Names the smallest element around each box of the viewport.
 * @param {{x: number, y: number, width: number, height: number}[]} boxes
 */
api.elementsAround = (boxes) => {
  const SLACK = 2;
  const placed = rootsUnder(document)
    .flatMap((root) => Array.from(root.querySelectorAll("*")))
    .map((element) => ({ element, box: element.getBoundingClientRect() }));
  return boxes.map(({ x, y, width, height }) => {
    const around = placed.filter(
      ({ element, box }) =>
        box.left <= x + SLACK &&
        box.top <= y + SLACK &&
        box.right >= x + width - SLACK &&
        box.bottom >= y + height - SLACK &&
        isVisible(element),
    );
    // What is on top there wins over a smaller element that it hides.
    const top = elementAt(document, { x: x + width / 2, y: y + height / 2 });
    const shown = around.filter(({ element }) => top && (flatContains(element, top) || flatContains(top, element)));
    const bySize = (shown.length ? shown : around).toReversed();
    bySize.sort((a, b) => a.box.width * a.box.height - b.box.width * b.box.height);
    return bySize.length ? describeWithText(bySize[0].element) : null;
  });
};

/** @type {{element: Element, from: number[], to: number[]}[]} */
let scrollJumps = [];

api.noteScrolling = () => {
  const elements = rootsUnder(document).flatMap((root) => Array.from(root.querySelectorAll("*")));
  scrollJumps = elements.map((element) => ({ element, from: [element.scrollLeft, element.scrollTop], to: [] }));
};

/** The farthest that anything has scrolled since `noteScrolling`. */
api.measureScrolling = () => {
  for (const jump of scrollJumps) jump.to = [jump.element.scrollLeft, jump.element.scrollTop];
  const length = (/** @type {typeof scrollJumps[0]} */ { from, to }) => Math.hypot(to[0] - from[0], to[1] - from[1]);
  scrollJumps = scrollJumps.filter(length);
  return Math.max(0, ...scrollJumps.map(length));
};

/** @param {number} share of the way that was measured */
api.replayScrolling = (share) => {
  for (const { element, from, to } of scrollJumps) {
    const [left, top] = from.map((start, axis) => start + (to[axis] - start) * share);
    element.scrollTo({ left, top, behavior: "instant" });
  }
};
