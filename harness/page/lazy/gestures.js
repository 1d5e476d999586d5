// What input needs from the page besides a place to land.

/** The window that input on the last element goes to. */
function aimedWindow() {
  return aiming.element?.ownerDocument.defaultView ?? window;
}

/** @type {AbortController | undefined} */
let muffling;

/**
 * Hides events from the app that are only a means to the one it should get. Null ends that.
 * @param {string | null} types
 */
api.muffle = (types) => {
  muffling?.abort();
  muffling = new AbortController();
  const hide = (/** @type {Event} */ event) => {
    event.stopImmediatePropagation();
    if (event.type === "mousedown") event.preventDefault();
  };
  if (types) listen(aimedWindow(), types, hide, { capture: true, signal: muffling.signal });
};

const contact = {
  /** @type {AbortController | undefined} */
  listening: undefined,
  /** @type {Event | undefined} */
  dragStart: undefined,
  isLong: false,
};

/** The browser times a long press by the real clock, so its own must not count. */
api.watchContact = () => {
  contact.listening?.abort();
  Object.assign(contact, { listening: new AbortController(), dragStart: undefined, isLong: false });
  const options = { capture: true, passive: false, signal: contact.listening?.signal };
  const view = aimedWindow();
  listen(view, "dragstart", (event) => (contact.dragStart = event), options);
  const onTouch = (/** @type {TouchEvent} */ start) => {
    const refuse = (/** @type {PointerEvent} */ event) => {
      if (event.pointerType === "mouse") return;
      event.preventDefault();
      event.stopImmediatePropagation();
    };
    const end = (/** @type {Event} */ event) => {
      if (contact.isLong && event.cancelable) event.preventDefault();
      contact.listening?.abort();
    };
    listen(view, "contextmenu selectstart", refuse, options);
    // A touch stays with its first element, even if that leaves the document.
    listen(start.composedPath()[0], "touchend", end, options);
  };
  listen(view, "touchstart", onTouch, options);
};

/** A finger that has rested this long makes no click when it lifts. */
api.contactIsLong = () => void (contact.isLong = true);

api.dragHasBegun = () => contact.dragStart?.defaultPrevented === false;

/** @type {number | undefined} */
let scrolls;

/** Counts scroll and zoom events from the first call on. */
api.countScrolls = () => {
  if (scrolls === undefined) {
    const count = () => void (scrolls = (scrolls ?? 0) + 1);
    listen(aimedWindow(), "scroll", count);
    if (visualViewport) listen(visualViewport, "scroll resize", count);
  }
  return (scrolls ??= 0);
};

/** @param {{page: boolean, to: {x: number | null, y: number | null} | null, by: Point | null}} request */
api.scrollAimed = ({ page, to, by }) => {
  const element = page ? document.documentElement : aiming.element;
  if (!to && !by) return element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  const isPage = element.localName === "html";
  const scroller = isPage ? element.ownerDocument.scrollingElement : element;
  const overflows = scroller.scrollHeight > scroller.clientHeight || scroller.scrollWidth > scroller.clientWidth;
  if (!isPage && getComputedStyle(element).overflow === "visible")
    throw new Error(`${describe(element)} does not scroll`);
  if (!overflows)
    throw new Error(`${isPage ? "the page" : describe(element)} has nothing to scroll: all its content fits`);
  if (by) scroller.scrollBy({ left: by.x, top: by.y, behavior: "instant" });
  else scroller.scrollTo({ left: to?.x ?? undefined, top: to?.y ?? undefined, behavior: "instant" });
};

api.checkedStateOfAimed = () => {
  if (!aiming.element?.isConnected) return null;
  const state = checkedState(aiming.element);
  if (state === null) throw new Error(`${describe(aiming.element)} is not a checkbox, radio button or switch`);
  return state;
};

/** The last element, or the control that it labels. */
function aimedControl() {
  return aiming.element.closest("label")?.control ?? aiming.element;
}

api.aimedControl = aimedControl;

api.fileInput = () =>
  aimedControl().type === "file" ? { multiple: aimedControl().multiple, disabled: isDisabled(aimedControl()) } : null;

/** @returns {HTMLSelectElement} */
function aimedList() {
  const list = aimedControl();
  if (list.localName !== "select")
    throw new Error(`${describe(list)} is not a <select>; open a list of the app's own with \`click\``);
  return list;
}

api.options = () => {
  const list = aimedList();
  const options = Array.from(list.options, (option) => {
    const { label, value, selected } = option;
    return { label: fold(label), value, selected, disabled: option.matches(":disabled") };
  });
  return { multiple: list.multiple, options };
};

/**
 * Leaves a list one key press away from the wanted selection, so that the browser fires the events.
 * @param {number[]} selected
 */
api.preselect = (selected) => {
  const list = aimedList();
  // This makes the list forget what was typed into it before.
  if (list.matches(":focus")) {
    api.muffle("blur focus focusin focusout");
    list.blur();
  }
  takeFocus(list);
  if (list.multiple) Array.from(list.options).forEach((option, at) => (option.selected = selected.includes(at)));
  else list.selectedIndex = selected[0] ?? -1;
  api.muffle("keydown keypress keyup");
};

/** @param {number} index */
api.revealOption = (index) => {
  const option = aimedList().options[index];
  option.scrollIntoView({ block: "nearest", behavior: "instant" });
  const { x, y } = centreOf(option);
  return { x: x - (visualViewport?.offsetLeft ?? 0), y: y - (visualViewport?.offsetTop ?? 0) };
};

api.aimAtViewport = () => {
  aiming.element = undefined;
  const { width, height } = /** @type {VisualViewport} */ (visualViewport);
  return { x: width / 2, y: height / 2 };
};

api.readClipboard = () => navigator.clipboard.readText();

/** @param {Record<string, string | null>} content by media type */
api.writeClipboard = (content) => {
  const parts = Object.entries(content).flatMap(([type, text]) =>
    text === null ? [] : [[type, new Blob([text], { type })]],
  );
  return navigator.clipboard.write([new ClipboardItem(Object.fromEntries(parts))]);
};
