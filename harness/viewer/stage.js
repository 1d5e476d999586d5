// The picture of the selected step, with the target and the point of input marked.

/**
 * In the order in which they were taken.
 * @param {Scene} scene
 * @param {number} index
 */
function picturesOf({ attempt, steps, replay, page }, index) {
  const step = (replay?.steps ?? steps)[index];
  const isLast = index === steps.length - 1;
  /** @type {Picture[]} */
  const pictures = [];
  for (const marks of step?.pictures ?? []) {
    const { when, file, width } = marks;
    const url = evidenceUrl(attempt, file);
    const final = isLast && !attempt.error;
    if (url)
      pictures.push(when === "input" ? { label: "Input", url, width, marks } : { label: "After", url, width, final });
  }
  const url = evidenceUrl(attempt, "failure.png");
  if (url && (isLast || index === attempt.error?.step))
    pictures.push({ label: "Failure", url, width: page?.width, final: true });
  return pictures;
}

/**
 * The one that says most about a step.
 * @param {Picture[]} pictures
 */
function tellingPicture(pictures) {
  return pictures.find(({ label }) => label === "Failure") ?? pictures.at(0);
}

/**
 * A picture that fits its box and can be drawn on in the page's own coordinates.
 * @param {Picture} picture
 */
function canvas({ url, label, width, marks }) {
  const image = /** @type {HTMLImageElement} */ (h("img", { src: url, alt: `${label}: the page`, draggable: false }));
  const element = h(".canvas", null, image);
  image.addEventListener("load", () =>
    element.style.setProperty("--ratio", String(image.naturalWidth / image.naturalHeight)),
  );
  /** @type {(kind: string, bounds: Bounds) => HTMLElement} */
  const draw = (kind, bounds) => {
    const [left, top, wide, tall] = bounds.map((pixels) => `${(100 * pixels) / (width ?? 1)}cqw`);
    const shape = element.appendChild(h(`span.${kind}`));
    Object.assign(shape.style, { left, top, width: wide, height: tall });
    return shape;
  };
  if (marks?.target) draw("target", [marks.target.x, marks.target.y, marks.target.width, marks.target.height]);
  if (marks?.point) draw("point", [marks.point.x, marks.point.y, 0, 0]);
  return { element, draw };
}

/**
 * The smallest element at a point.
 * @param {PageNode[]} nodes
 * @param {number} x
 * @param {number} y
 */
function nodeAt(nodes, x, y) {
  const area = (/** @type {PageNode} */ { bounds }) => (bounds ? bounds[2] * bounds[3] : Infinity);
  const under = nodes.filter(
    ({ bounds: box }) => box && x >= box[0] && y >= box[1] && x < box[0] + box[2] && y < box[1] + box[3],
  );
  return under
    .toReversed()
    .toSorted((a, b) => area(a) - area(b))
    .at(0);
}

/** @param {Scene} scene */
function stage(scene) {
  const [bar, view] = [h(".toolbar"), h(".view")];
  /** @type {ReturnType<typeof canvas> | null} The picture on show, if the DOM is of that moment. */
  let inspected = null;
  let showFinal = () => {};
  const resize = () => (enlarge.textContent = section.classList.toggle("enlarged") ? "Close" : "Enlarge");
  const enlarge = h("button.enlarge", { click: resize }, "Enlarge");
  const section = h("section.card.stage", { "aria-label": "Picture" }, bar, view);

  /** @param {Picture} picture */
  const showPicture = (picture) => {
    const shown = canvas(picture);
    const { page } = scene;
    inspected = picture.final && page ? shown : null;
    fill(view, shown.element);
    if (!inspected || !page) return;
    /** @param {MouseEvent} event */
    const pointed = ({ clientX, clientY }) => {
      const { left, top, width } = shown.element.getBoundingClientRect();
      return nodeAt(page.nodes, ((clientX - left) * page.width) / width, ((clientY - top) * page.width) / width);
    };
    shown.element.classList.add("inspectable");
    shown.element.addEventListener("mousemove", (event) => scene.outline(pointed(event)?.bounds));
    shown.element.addEventListener("mouseleave", () => scene.outline(undefined));
    shown.element.addEventListener("click", (event) => {
      const node = pointed(event);
      if (section.matches(".enlarged")) resize();
      if (node) scene.pick(node);
    });
  };

  scene.outline = (bounds) => {
    if (bounds && !inspected) {
      scene.select(scene.steps.length - 1);
      showFinal();
    }
    inspected?.element.querySelector(".outline")?.remove();
    if (bounds) inspected?.draw("outline", bounds);
  };

  scene.follow((index) => {
    const pictures = picturesOf(scene, index);
    const comparisons = index === scene.attempt.error?.step ? comparisonViews(scene.attempt) : [];
    const views = [...comparisons, ...pictures.map((picture) => ({ label: picture.label, show: () => picture }))];
    const { element, choose } = chooser(
      "segments",
      "Picture",
      views.map(({ label }) => label),
      (at) => {
        const shown = views[at].show();
        inspected = null;
        if (shown instanceof Node) fill(view, shown);
        else showPicture(shown);
      },
    );
    const telling = tellingPicture(pictures);
    fill(bar, views.length > 0 && element, h("code.dim", null, scene.steps[index]?.title), enlarge);
    showFinal = () => pictures.some(({ final }) => final) && choose(views.length - 1);
    inspected = null;
    if (comparisons.length) choose(0);
    else if (telling) choose(pictures.indexOf(telling));
    else fill(view, empty("There is no picture of this step. To get one, repeat the case with --trace on."));
  });
  return section;
}
