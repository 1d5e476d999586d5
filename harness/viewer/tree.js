// The DOM and the accessibility tree at the verdict. They are outlines of plain text, so nothing in them can run.

/**
 * @param {Scene} scene
 * @param {HTMLElement} panel
 */
function domPanel(scene, panel) {
  return outlinePanel(
    scene,
    panel,
    "DOM",
    (node) => node.depth,
    ({ tag, attributes = [], text, states = [] }) => {
      const written = attributes.map(([name, value]) => [
        " ",
        h("span.key", null, name),
        value && ["=", h("span.string", null, `"${value}"`)],
      ]);
      return tag ? ["<", h("span.literal", null, tag), written, ">", states.map(stateBadge)] : text;
    },
  );
}

/**
 * @param {Scene} scene
 * @param {HTMLElement} panel
 */
function accessibilityPanel(scene, panel) {
  return outlinePanel(
    scene,
    panel,
    "Accessibility tree",
    (node) => node.level,
    ({ role, name, text, states = [] }) => {
      const said = name && [" ", h("span.string", null, JSON.stringify(name))];
      return role ? [h("span.literal", null, role), said, states.map(stateBadge)] : text;
    },
  );
}

/** @param {string} state */
function stateBadge(state) {
  return [" ", h("span.badge", null, state)];
}

/**
 * A locator to paste into a scenario.
 * @param {PageNode} node
 */
function locatorOf({ role, name, text, attributes = [] }) {
  const testid = attributes.find(([key]) => key === "data-testid")?.[1];
  if (role && name) return `{role: ${role}, name: ${JSON.stringify(name)}}`;
  if (testid) return `{testid: ${JSON.stringify(testid)}}`;
  return text && `{text: ${JSON.stringify(text)}}`;
}

/**
 * @param {Scene} scene
 * @param {HTMLElement} panel
 * @param {string} label
 * @param {(node: PageNode) => number | undefined} depthOf undefined for a node that is no part of this tree
 * @param {(node: PageNode) => Child} render
 * @returns {((node: PageNode) => void) | undefined} selects a node
 */
function outlinePanel(scene, panel, label, depthOf, render) {
  if (!scene.page) return void fill(panel, empty("The page did not answer, so its content was not kept."));
  const nodes = scene.page.nodes.filter((node) => depthOf(node) !== undefined);
  const about = h(".picked");
  /** @type {HTMLElement | undefined} */
  let selected;

  /** @param {PageNode} node */
  const select = (node) => {
    selected?.removeAttribute("aria-selected");
    selected = rows[nodes.indexOf(node)];
    if (!selected) return;
    selected.ariaSelected = "true";
    selected.hidden = false;
    tree.setAttribute("aria-activedescendant", selected.id);
    const [locator, box] = [locatorOf(node), node.bounds];
    const size = box ? `${box[2]} × ${box[3]} at ${box[0]}, ${box[1]}` : node.tag && "Not visible";
    fill(about, h("span.dim", null, size), locator && command("Locator", locator));
    scene.outline(box);
    reveal(tree, selected);
  };
  const rows = nodes.map((node, at) => {
    const depth = depthOf(node) ?? 0;
    const attributes = { role: "treeitem", id: `${label[0]}${at}`, "aria-level": depth + 1, click: () => select(node) };
    const row = h(node.tag && !node.bounds ? ".node.unseen" : ".node", attributes, render(node));
    row.style.setProperty("--depth", String(Math.min(depth, 30)));
    return row;
  });

  /** @param {KeyboardEvent} event */
  const keydown = (event) => {
    const shown = rows.filter((row) => !row.hidden);
    const now = selected ? shown.indexOf(selected) : -1;
    const next = shown[{ ArrowDown: now + 1, ArrowUp: now - 1, Home: 0, End: shown.length - 1 }[event.key] ?? -1];
    if (!next) return;
    event.preventDefault();
    select(nodes[rows.indexOf(next)]);
  };
  const input = () => {
    for (const row of rows) row.hidden = !row.textContent.toLowerCase().includes(search.value.toLowerCase());
  };
  const search = /** @type {HTMLInputElement} */ (
    h("input", { type: "search", placeholder: "Filter", "aria-label": `Filter the ${label}`, input })
  );
  const tree = h(
    ".tree",
    { role: "tree", "aria-label": label, tabindex: 0, keydown },
    rows,
    scene.page.cut && empty("The rest of this large page was left out."),
  );
  panel.classList.add("outline-panel");
  fill(panel, h(".toolbar", null, search, h("code.dim", null, scene.page.url)), tree, about);
  return select;
}
