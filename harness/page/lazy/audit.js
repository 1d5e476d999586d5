// Finds faults of layout that need no baseline.

/** @typedef {{rule: string, element: Element, detail: string}} Finding */
/** @typedef {{left: number, top: number, right: number, bottom: number}} Edges */

const CONTROL_ROLES =
  "button checkbox combobox link menuitem menuitemcheckbox menuitemradio option radio slider switch tab textbox";
const CONTROLS = `a[href], button, input:not([type=hidden]), select, textarea, summary, [contenteditable]:not([contenteditable=false]), ${CONTROL_ROLES.split(
  " ",
)
  .map((role) => `[role=${role}]`)
  .join()}`;
/** These lie over the page on purpose. */
const LAYERS = "dialog, [popover], [role=dialog], [role=alertdialog], [role=menu], [role=listbox], [role=tooltip]";
const SLACK = 1;
const BAND = 100;

const pixels = (/** @type {number} */ length) => `${Math.round(length * 10) / 10} px`;

/**
 * One walk over all that is drawn.
 * @param {Element} root
 */
function survey(root) {
  /** @type {Record<"controls" | "clippers" | "floating", Element[]>} */
  const found = { controls: [], clippers: [], floating: [] };
  /** @param {Element} element */
  const visit = (element) => {
    if (NEVER_DRAWN.has(element.localName)) return;
    const style = getComputedStyle(element);
    if (style.display === "none" || isClear(style.opacity)) return;
    if (/hidden|clip/.test(style.overflow)) found.clippers.push(element);
    if (
      style.position === "absolute" ||
      style.position === "relative" ||
      style.transform !== "none" ||
      style.margin.includes("-")
    ) {
      found.floating.push(element);
    }
    if (element.matches(CONTROLS) && style.pointerEvents !== "none") found.controls.push(element);
    if (element.localName !== "svg") for (const child of flatChildren(element)) if (isElement(child)) visit(child);
  };
  visit(root);
  return found;
}

/** @returns {Finding[]} */
function sidewaysOverflow() {
  const { documentElement: root, body } = document;
  const width = root.clientWidth;
  const hides = (/** @type {Element | null} */ element) =>
    element && /hidden|clip/.test(getComputedStyle(element).overflowX);
  // A phone zooms out to fit the page even when it hides its overflow.
  if (root.scrollWidth <= width + SLACK || ((hides(root) || hides(body)) && innerWidth <= width + SLACK)) return [];
  const isRtl = getComputedStyle(body ?? root).direction === "rtl";
  const excess = (/** @type {DOMRect} */ box) => (isRtl ? -box.left - scrollX : box.right + scrollX - width);
  /** @type {(element: Element, isClipped: boolean) => Finding[]} */
  const culprits = (element, wasClipped) => {
    const { position, overflowX, display } = getComputedStyle(element);
    if (position === "fixed" || display === "none") return [];
    const isClipped = wasClipped && position !== "absolute";
    const clips = overflowX !== "visible" && element !== root && element !== body;
    const children = Array.from(flatChildren(element));
    const texts = clips ? [] : children.filter((child) => child.nodeType === Node.TEXT_NODE).flatMap(lineBoxes);
    const by = [element.getBoundingClientRect(), ...texts].map(excess).reduce((a, b) => Math.max(a, b));
    if (by > SLACK && !isClipped)
      return [{ rule: "overflow", element, detail: `makes the page scroll sideways: it sticks out by ${pixels(by)}` }];
    if ((clips || isClipped) && position !== "static") return [];
    return children.filter(isElement).flatMap((child) => culprits(child, clips || isClipped));
  };
  const found = culprits(root, false);
  return found.length
    ? found
    : [{ rule: "overflow", element: root, detail: `scrolls sideways by ${pixels(root.scrollWidth - width)}` }];
}

/**
 * Text that is wholly out of sight is a closed panel or another slide, and no fault.
 * @param {Element} clipper
 * @returns {Finding[]}
 */
function clippedText(clipper) {
  const overflows = clipper.scrollWidth > clipper.clientWidth || clipper.scrollHeight > clipper.clientHeight;
  if (!overflows || !isVisible(clipper) || isForReadersOnly(clipper) || clipper.matches("input, textarea, select"))
    return [];
  return shownTextNodes(clipper).flatMap((node) => {
    const clips = Array.from(clipsAround(node));
    const at = clips.findIndex(({ element }) => element === clipper);
    if (at < 0) return [];
    const { clip, style } = clips[at];
    const element = /** @type {Element} */ (flatParent(node));
    let holder = element;
    while (holder !== clipper && getComputedStyle(holder).display === "inline")
      holder = /** @type {Element} */ (flatParent(holder));
    // An ellipsis is drawn only for text that lies directly in a block.
    const hasEllipsis = style.textOverflow !== "clip" && holder === clipper && !/flex|grid/.test(style.display);
    const isClamped = style.getPropertyValue("-webkit-line-clamp") !== "none";
    const boxes = lineBoxes(node).map((box) =>
      clips.slice(0, at).reduce((part, inner) => intersection(part, inner.clip), box),
    );
    const losses = boxes.filter(({ width, height }) => width && height).map((box) => lossTo(box, clip));
    const cut = losses.reduce(
      (most, { across, down }) => Math.max(most, hasEllipsis ? 0 : across, isClamped ? 0 : down),
      0,
    );
    if (cut <= SLACK || losses.every(({ isWhole }) => isWhole)) return [];
    return [
      {
        rule: "clipped",
        element,
        detail: `has ${pixels(cut)} of its text cut off${element === clipper ? "" : ` by ${describe(clipper)}`}`,
      },
    ];
  });
}

/**
 * @param {Edges} a
 * @param {Edges} b
 */
function intersection(a, b) {
  const [left, top] = [Math.max(a.left, b.left), Math.max(a.top, b.top)];
  return new DOMRect(
    left,
    top,
    Math.max(Math.min(a.right, b.right) - left, 0),
    Math.max(Math.min(a.bottom, b.bottom) - top, 0),
  );
}

/** @param {Element} cover */
function isLayer(cover) {
  for (let at = /** @type {Element | null} */ (cover); at; at = flatParent(at)) if (at.matches(LAYERS)) return true;
  return false;
}

/**
 * A backdrop that can be seen tells the user that what is behind it is out of use.
 * @param {Element} element
 */
function isBackdrop(element) {
  const { position, backgroundColor, backdropFilter, opacity } = getComputedStyle(element);
  const { width, height } = element.getBoundingClientRect();
  const isSeen = !isClear(opacity) && (backgroundColor !== "rgba(0, 0, 0, 0)" || backdropFilter !== "none");
  return isSeen && /fixed|absolute/.test(position) && width * height >= 0.8 * innerWidth * innerHeight;
}

/**
 * What is wrong with a control where it is now: nothing, a finding, or that it is out of sight.
 * @param {Element} element
 * @param {{top: number, right: number, bottom: number, left: number}} insets
 * @param {number} keyboard
 * @returns {Finding | "fine" | "unseen"}
 */
function obstacleTo(element, insets, keyboard) {
  const points = middles(element);
  const hits = points.map((point) => elementAt(document, point));
  const cover = hits.find((hit) => hit !== null);
  if (!cover) return "unseen";
  if (!hits.some((hit) => hit && reaches(element, hit))) {
    const stack = /** @type {Document} */ (element.getRootNode()).elementsFromPoint(points[0].x, points[0].y);
    const depth = stack.findIndex((it) => flatContains(element, it));
    if (depth < 0) return "unseen";
    const above = stack.slice(0, depth).filter((it) => !flatContains(it, element));
    const isMeant = above.some((it) => isBackdrop(it) || (isLayer(it) && !isLayer(element)));
    return isMeant ? "fine" : { rule: "covered", element, detail: `is covered by ${describe(cover)}` };
  }

  const view = viewOfTab();
  if (keyboard && points.every(({ y }) => y > view.y + view.height - view.covered)) {
    return { rule: "keyboard", element, detail: "lies under the keyboard" };
  }
  // Padding is how a control keeps its content out of an inset.
  const [box, style] = [element.getBoundingClientRect(), getComputedStyle(element)];
  const room = {
    left: box.left - view.x,
    top: box.top - view.y,
    right: view.x + view.width - box.right,
    bottom: view.y + view.height - box.bottom,
  };
  for (const side of /** @type {const} */ (["top", "bottom", "left", "right"])) {
    const depth = insets[side] / view.scale - room[side] - parseFloat(style.getPropertyValue(`padding-${side}`));
    const fillsView = side === "top" || side === "bottom" ? box.height > view.height / 2 : box.width > view.width;
    if (insets[side] && depth > SLACK && !fillsView) {
      return { rule: "notch", element, detail: `reaches ${pixels(depth)} past the ${side} of the safe area` };
    }
  }
  return "fine";
}

/**
 * Trying every control of a long page would take long. One that is out of sight is tried only if something
 * positioned lies over it, or if it is too near an end of its scroller to be brought to the middle.
 * @param {Element[]} controls
 * @param {Element[]} floating
 */
function worthTrying(controls, floating) {
  /** @type {Map<number, {element: Element, box: DOMRect}[]>} */
  const bands = new Map();
  for (const element of floating) {
    const box = element.getBoundingClientRect();
    for (let band = Math.floor(box.top / BAND); band * BAND < Math.min(box.bottom, box.top + 1e6); band++) {
      (bands.get(band) ?? bands.set(band, []).get(band))?.push({ element, box });
    }
  }
  /** @type {Map<Element | null, {top: number, bottom: number}>} */
  const contents = new Map([[null, { top: -scrollY, bottom: document.documentElement.scrollHeight - scrollY }]]);
  /** @type {(element: Element | null) => {top: number, bottom: number}} */
  const contentOf = (element) => {
    let content = contents.get(element);
    if (content || !element) return /** @type {Edges} */ (content);
    const scrolls =
      element.scrollHeight > element.clientHeight && /auto|scroll/.test(getComputedStyle(element).overflowY);
    const top = scrolls ? element.getBoundingClientRect().top - element.scrollTop : 0;
    content =
      scrolls && element.parentElement ? { top, bottom: top + element.scrollHeight } : contentOf(flatParent(element));
    contents.set(element, content);
    return content;
  };
  const height = innerHeight;
  return controls.filter((control) => {
    const box = control.getBoundingClientRect();
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
    if (box.bottom > 0 && box.top < height) return true;
    const { top, bottom } = contentOf(flatParent(control));
    if (y - top < height / 2 || bottom - y < height / 2) return true;
    return bands.get(Math.floor(y / BAND))?.some(({ element, box: over }) => {
      return (
        x > over.left &&
        x < over.right &&
        y > over.top &&
        y < over.bottom &&
        !flatContains(element, control) &&
        !flatContains(control, element)
      );
    });
  });
}

/**
 * Scrolls to each control that is not fine where it is, and puts every scroll position back.
 * @param {Element[]} controls
 * @param {(control: Element) => ReturnType<typeof obstacleTo>} look
 */
function unreachable(controls, look) {
  const doubtful = controls.map((control) => ({ control, now: look(control) })).filter(({ now }) => now !== "fine");
  return doubtful.flatMap(({ control, now }) => {
    const positions = [];
    for (let at = flatParent(control); at; at = flatParent(at))
      positions.push({ at, left: at.scrollLeft, top: at.scrollTop });
    const views = [now];
    for (const block of /** @type {const} */ (["center", "start", "end"])) {
      control.scrollIntoView({ block, inline: "center", behavior: "instant" });
      if (views[views.push(look(control)) - 1] === "fine") break;
    }
    for (const { at, left, top } of positions)
      if (at.scrollLeft !== left || at.scrollTop !== top) at.scrollTo({ left, top, behavior: "instant" });
    return views.includes("fine") ? [] : views.filter((view) => typeof view === "object").slice(0, 1);
  });
}

/**
 * @param {Element} element
 * @param {number} least
 * @returns {Finding[]}
 */
function smallTarget(element, least) {
  const box = element.getBoundingClientRect();
  const isLarge = (/** @type {DOMRect} */ { width, height }) => Math.min(width, height) >= least - 0.5;
  if (isLarge(box) || labelsOf(element).some((label) => isLarge(label.getBoundingClientRect()))) return [];
  if (element.matches(":disabled") || isInSentence(element)) return [];
  // A pseudo-element may stretch the area that takes a tap.
  const reach = least / 2 - SLACK;
  const corners = [-reach, reach].map((by) => ({ x: box.x + box.width / 2 + by, y: box.y + box.height / 2 + by }));
  const isStretched = ["::before", "::after"].some(
    (pseudo) => getComputedStyle(element, pseudo).position === "absolute",
  );
  if (isStretched && corners.every((corner) => [null, element].includes(elementAt(document, corner)))) return [];
  return [
    {
      rule: "small",
      element,
      detail: `is ${Math.round(box.width)}x${Math.round(box.height)} px, and a finger needs ${least}`,
    },
  ];
}

/**
 * @param {Element} element
 * @returns {boolean}
 */
function isInSentence(element) {
  if (getComputedStyle(element).display !== "inline") return false;
  const parent = flatParent(element);
  const hasWords = Array.from(parent ? flatChildren(parent) : []).some(
    (node) => node.nodeType === Node.TEXT_NODE && /\p{L}/u.test(node.nodeValue ?? ""),
  );
  return hasWords || (parent !== null && isInSentence(parent));
}

/**
 * @param {object} question
 * @param {Locator | null} question.locator the part of the page to audit
 * @param {{rule: string | null, locator: Locator | null}[]} question.allow
 * @param {Edges} question.insets
 * @param {number | null} question.tapSize
 * @param {number} question.listed how many findings to describe
 */
api.audit = ({ locator, allow, insets, tapSize, listed }) => {
  const scopes = locator ? visibleMatches(locator) : [document.documentElement];
  if (!scopes.length) return null;
  if (window !== top || scopes.some((it) => it.ownerDocument !== document || it.localName === "iframe")) {
    throw new Error("`audit` does not look into frames");
  }
  const allowed = allow.map(({ rule, locator }) => ({ rule, elements: locator && new Set(matchesOf(locator)) }));
  /** @type {(element: Element | null, among: Set<Element>) => boolean} */
  const isInside = (element, among) => element !== null && (among.has(element) || isInside(flatParent(element), among));
  const audited = new Set(scopes);

  const { controls, clippers, floating } = survey(document.documentElement);
  const modal = visibleMatches({ css: "dialog:modal, [aria-modal=true]" }).at(-1);
  const inUse = controls.filter(
    (control) =>
      isInside(control, audited) &&
      (!modal || flatContains(modal, control)) &&
      isVisible(control) &&
      !isForReadersOnly(control) &&
      !control.closest("[inert]"),
  );
  const all = [
    ...sidewaysOverflow(),
    ...clippers.flatMap(clippedText),
    ...unreachable(worthTrying(inUse, floating), (control) => obstacleTo(control, insets, aiming.keyboard)),
    ...(tapSize ? inUse.flatMap((control) => smallTarget(control, tapSize)) : []),
  ];
  const findings = all.filter(
    ({ rule, element }) =>
      isInside(element, audited) &&
      !allowed.some((it) => (it.rule ?? rule) === rule && (!it.elements || isInside(element, it.elements))),
  );
  const first = findings
    .slice(0, listed)
    .map(({ rule, element, detail }) => ({ rule, detail, name: briefly(element), box: boxOf(element) }));
  return { total: findings.length, first };
};
