// Puts the page together, and follows the address and the keyboard.

function openCase() {
  return casesById.get(new URLSearchParams(location.hash.slice(1)).get("case") ?? "");
}

function start() {
  const [list, main] = [h(".list"), h("main")];
  const show = () => {
    const each = openCase();
    shownScene = null;
    document.title = `${each?.id ?? headline()} · Backlot`;
    document.body.classList.toggle("on-case", Boolean(each));
    fill(main, each ? caseView(each) : overview()).scrollTop = 0;
    scrollTo(0, 0);
    for (const row of list.querySelectorAll("a"))
      row.ariaCurrent = each && row.getAttribute("href") === caseLink(each) ? "page" : null;
    reveal(list, list.querySelector("[aria-current]"));
  };
  const refilter = () => {
    showList(list);
    if (!openCase()) fill(main, overview());
  };
  const input = () => {
    filter.words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    refilter();
  };
  const label = "Search cases and errors";
  const search = /** @type {HTMLInputElement} */ (
    h("input", { type: "search", placeholder: label, "aria-label": label, input })
  );

  /** @param {number} by */
  const moveCase = (by) => {
    const cases = listEntries().filter((entry) => typeof entry !== "function");
    const next = cases[cases.findIndex((each) => each === openCase()) + by];
    if (next) location.hash = caseLink(next);
  };
  /** @type {Record<string, () => unknown>} */
  const keys = {
    "/": () => search.focus(),
    j: () => moveCase(1),
    k: () => moveCase(-1),
    ArrowLeft: () => shownScene?.select(shownScene.step - 1),
    ArrowRight: () => shownScene?.select(shownScene.step + 1),
    Escape: () => {
      const close = main.querySelector(".enlarged .enlarge");
      if (close instanceof HTMLElement) close.click();
      else location.hash = "";
    },
  };
  addEventListener("keydown", (event) => {
    if (event.target === search && event.key === "Enter") {
      search.blur();
      list.querySelector("a")?.click();
    }
    const isTaken =
      event.defaultPrevented ||
      event.ctrlKey ||
      event.metaKey ||
      event.altKey ||
      event.target instanceof HTMLInputElement;
    if (isTaken || !Object.hasOwn(keys, event.key)) return;
    event.preventDefault();
    keys[event.key]();
  });
  addEventListener("hashchange", show);

  const skip = h("button.skip", { click: () => main.querySelector("a")?.focus() }, "Skip the list");
  document.body.append(
    topBar(refilter),
    h("nav", { "aria-label": "Cases" }, h(".search", null, search), skip, list),
    main,
  );
  showList(list);
  show();
}

start();
