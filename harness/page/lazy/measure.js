// The facts about elements that checks compare. The runner says which it wants, and judges them.

/** @type {WeakMap<Element, string>} */
const elementIds = new WeakMap();
let lastElementId = 0;

/** @param {Element} element */
function idOf(element) {
  return elementIds.get(element) ?? elementIds.set(element, `${framePath(window)} ${++lastElementId}`).get(element);
}

/**
 * One spelling for each colour.
 * @param {string} color
 */
function canonicalColor(color) {
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d"));
  pen.fillStyle = color;
  return pen.fillStyle;
}

/** @param {Element} element */
function scrollFacts(element) {
  const { scrollingElement, documentElement, body } = element.ownerDocument;
  const isPage = element === documentElement || (element === body && body.scrollHeight <= body.clientHeight);
  const scroller = (isPage && scrollingElement) || element;
  const { scrollLeft: x, scrollTop: y, scrollWidth, scrollHeight } = scroller;
  const view = isPage && element.ownerDocument.defaultView;
  const across = Math.max(scrollWidth - (view ? view.innerWidth : scroller.clientWidth), 0);
  const down = Math.max(scrollHeight - (view ? view.innerHeight : scroller.clientHeight), 0);
  // Positions count from where the content starts, which may be the right or the bottom.
  const { direction, flexDirection, display } = getComputedStyle(scroller);
  const flow = display.includes("flex") ? flexDirection : "";
  const left = (direction === "rtl") !== (flow === "row-reverse") ? -across : 0;
  const top = flow === "column-reverse" ? -down : 0;
  return { x, y, reach: { x: left, y: top, width: across, height: down } };
}

/** @type {Record<string, (element: any, detail: any) => unknown>} */
const FACTS = {
  id: idOf,
  text: spellings,
  value(element) {
    const field = element.localName === "label" ? element.control : element;
    if (field?.isContentEditable) return visibleText(field);
    return field?.matches("input, textarea, select, output, progress, meter") ? String(field.value) : null;
  },
  attributes: (element) =>
    Object.fromEntries(Array.from(element.attributes, ({ name, value }) => [name.toLowerCase(), value])),
  /** @param {Record<string, TextMatch>} wanted */
  style(element, wanted) {
    const style = getComputedStyle(element);
    const entries = Object.entries(wanted).map(([name, value]) => {
      const computed = style.getPropertyValue(name).trim();
      const areColors =
        typeof value === "string" &&
        [value, computed].every((it) => CSS.supports("color", it) && !CSS.supports("width", it));
      return [name, { computed, is_that_color: areColors && canonicalColor(value) === canonicalColor(computed) }];
    });
    return Object.fromEntries(entries);
  },
  focused: (element) => element.matches(":focus"),
  enabled: (element) => !isDisabled(element),
  editable: (element) =>
    element.matches(":read-write") && element.getAttribute("aria-readonly") !== "true" && !isDisabled(element),
  checked: checkedState,
  scroll: scrollFacts,
  lines: countLines,
  truncated: isTruncated,
  outline: outlineOf,
};

/**
 * Without a locator the subject is the page.
 * @param {{locator: Locator | null, wants: Record<string, unknown>}} question
 */
function measure({ locator, wants }) {
  // These are on show even when all that they hold is positioned, or yet to come.
  const isShown = (/** @type {Element} */ it) =>
    isVisible(it) ||
    (/^(html|body)$/.test(it.localName) && it.checkVisibility({ opacityProperty: true, visibilityProperty: true }));
  const wanted = Object.entries(wants);
  const elements = (locator ? matchesOf(locator).filter(isShown) : [document.documentElement]).map((element) => {
    const facts = Object.fromEntries(wanted.map(([name, detail]) => [name, FACTS[name](element, detail)]));
    return { name: locator ? briefly(element) : "the page", box: boxOf(element), ...facts };
  });
  return { elements, view: viewOfTab() };
}

/**
 * The protocol copies text far faster than objects. Half an emoji is replaced, since UTF-8 cannot hold it.
 * @param {unknown} value
 */
function asJson(value) {
  return native.stringify(value).replace(/\\\\|\\ud[89a-f]../g, (escape) => (escape.length > 2 ? "\ufffd" : escape));
}

api.measure = (question) => asJson(measure(question));

/** @param {{store: "localStorage" | "sessionStorage", keys: string[]}} question */
api.readStorage = ({ store, keys }) => keys.map((key) => scope[store].getItem(key));

api.whereabouts = () => ({ url: location.href, title: document.title });
