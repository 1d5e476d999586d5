// A screenshot that is not its baseline: the two under a slider, each alone, and their difference.

/**
 * @param {Attempt} attempt
 * @returns {{label: string, show: () => Picture | HTMLElement}[]}
 */
function comparisonViews({ evidence = [] }) {
  const [expected, actual, diff] = ["expected", "actual", "diff"].map((role) => {
    const path = evidence.find((each) => each.endsWith(`.${role}.png`));
    return path && fileUrl(path);
  });
  const alone = Object.entries({ Expected: expected, Actual: actual, Diff: diff });
  return [
    ...(expected && actual ? [{ label: "Slider", show: () => slider(expected, actual) }] : []),
    ...alone.flatMap(([label, url]) => (url ? [{ label, show: () => ({ label, url }) }] : [])),
  ];
}

/**
 * @param {string} expected
 * @param {string} actual
 */
function slider(expected, actual) {
  const images = Object.entries({ Actual: actual, Expected: expected }).map(
    ([alt, src]) => /** @type {HTMLImageElement} */ (h("img", { src, alt, load: fit })),
  );
  // Pictures of different sizes keep one scale, from the top left.
  function fit() {
    const width = Math.max(...images.map((image) => image.naturalWidth));
    element.style.setProperty("--ratio", String(width / Math.max(...images.map((image) => image.naturalHeight))));
    for (const image of images) image.style.width = `${(100 * image.naturalWidth) / width}%`;
  }
  const input = () => element.style.setProperty("--split", `${range.value}%`);
  const range = /** @type {HTMLInputElement} */ (
    h("input", { type: "range", "aria-label": "Expected to actual", input })
  );
  const element = h(
    ".canvas.slider",
    null,
    images[0],
    h(".expected", null, images[1]),
    range,
    h("span.handle"),
    h("span.tag.left", null, "Expected"),
    h("span.tag.right", null, "Actual"),
  );
  return element;
}

/**
 * The command that the failure offers for keeping the new picture.
 * @param {Failure | undefined} error
 */
function acceptCommand(error) {
  const offered = error?.kind === "screenshot" && /: (backlot accept .*)$/.exec(error.message);
  return offered && command("Accept", offered[1]);
}
