// What the browser cannot be told to emulate: a keyboard over the page, a hidden tab, some media features.

let hasKeyboard = false;

/** @param {number} height of the part of the screen that the keyboard covers */
api.coverWithKeyboard = (height) => {
  if (window !== top || height === aiming.keyboard) return;
  if (!hasKeyboard) {
    wrapProperty(VisualViewport.prototype, "height", {
      get: (original, view) => original() - aiming.keyboard / view.scale,
    });
  }
  [hasKeyboard, aiming.keyboard] = [true, height];
  visualViewport?.dispatchEvent(new Event("resize"));
};

/** @type {string | undefined} */
let visibility;

/** @param {"visible" | "hidden"} state */
api.setVisibility = (state) => {
  if (state === document.visibilityState) return;
  if (!visibility) {
    wrapProperty(Document.prototype, "visibilityState", { get: () => visibility });
    wrapProperty(Document.prototype, "hidden", { get: () => visibility === "hidden" });
    wrap(Document.prototype, "hasFocus", (original, self) => visibility === "visible" && original.call(self));
  }
  visibility = state;
  if (state === "hidden") dispatchEvent(new FocusEvent("blur"));
  document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
  if (state === "visible") dispatchEvent(new FocusEvent("focus"));
};

/** @type {(() => void) | undefined} */
let removeStyle;

/**
 * A constructed sheet is allowed under any policy.
 * @param {{step: number, text: string, insteadOf: string | null}} style
 */
api.swapStyle = ({ step, text, insteadOf }) => {
  if (window !== top) return;
  removeStyle?.();
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(text);
  document.adoptedStyleSheets.push(sheet);
  /** @type {CSSStyleSheet[]} */
  const replaced = [];
  const turnOff = () => {
    for (const own of document.styleSheets) {
      if (insteadOf === null || own.disabled || !own.href?.includes(insteadOf)) continue;
      own.disabled = true;
      replaced.push(own);
      report("sighting", { step, seen: "" });
    }
  };
  turnOff();
  document.addEventListener("load", turnOff, true);
  removeStyle = () => {
    document.removeEventListener("load", turnOff, true);
    document.adoptedStyleSheets = document.adoptedStyleSheets.filter((it) => it !== sheet);
    for (const own of replaced) own.disabled = false;
  };
};

/**
 * Replaces each condition on these features with one that is always true or always false.
 * @param {Record<string, string>} features
 */
api.forceMedia = (features) => {
  const condition = new RegExp(`\\(\\s*(${Object.keys(features).join("|")})\\s*(?::\\s*([\\w-]+)\\s*)?\\)`, "gi");
  const rewrite = (/** @type {string} */ query) =>
    query.replace(condition, (_, name, value) => {
      const actual = features[name.toLowerCase()];
      return (value ? value.toLowerCase() === actual : actual !== "none")
        ? "(min-width: 0px)"
        : "(not (min-width: 0px))";
    });
  wrap(scope, "matchMedia", (original, _, [query]) => original.call(scope, rewrite(String(query))));
  if (features["display-mode"] === "standalone") {
    Object.defineProperty(Navigator.prototype, "standalone", { get: () => true, configurable: true });
  }

  /** @param {any} holder a sheet or a rule */
  const mend = (holder) => {
    const query = holder?.media?.mediaText ?? "";
    if (rewrite(query) !== query) holder.media.mediaText = rewrite(query);
    if (holder?.styleSheet) mend(holder.styleSheet);
    try {
      for (const rule of holder?.cssRules ?? []) mend(rule);
    } catch {
      // The rules of another origin's sheet cannot be read.
    }
  };
  /** @type {WeakSet<CSSStyleSheet>} */
  const mended = new WeakSet();
  /** @param {Document | ShadowRoot} root */
  const watchSheets = (root) => {
    const mendNew = () => {
      for (const sheet of root.styleSheets) if (!mended.has(sheet)) mend((mended.add(sheet), sheet));
    };
    new MutationObserver(mendNew).observe(root, { subtree: true, childList: true, characterData: true });
    listen(root, "load", ({ target }) => mend(target.sheet));
    return root;
  };
  watchSheets(document);
  wrap(Element.prototype, "attachShadow", (original, host, args) => watchSheets(original.apply(host, args)));
  wrap(CSSStyleSheet.prototype, "insertRule replace replaceSync", (original, sheet, args, name) => {
    const result = original.apply(sheet, args);
    mend(name === "insertRule" ? sheet.cssRules[result] : sheet);
    return result;
  });
};
