// The steps in a row, each with its picture and its place in page time.

/** @param {Scene} scene */
function timeline(scene) {
  const { steps, unreached, attempt } = scene;
  const end = Math.max(1, attempt.page_ms);

  const buttons = steps.map((step, index) => {
    const picture = tellingPicture(picturesOf(scene, index));
    const [from, to] = [step.started.page_ms, step.ended.page_ms];
    const span = h("span");
    Object.assign(span.style, {
      left: `min(${(100 * from) / end}%, 100% - 4px)`,
      width: `${(100 * (to - from)) / end}%`,
    });
    const failed = index === attempt.error?.step;
    return h(
      failed ? "button.step.failed" : "button.step",
      {
        click: () => scene.select(index),
        title: step.title,
        "aria-label": `Step ${index + 1}: ${step.title}${failed ? " (failed)" : ""}`,
      },
      h(".view", null, picture && canvas(picture).element),
      h("span.track", null, span),
      stepCaption(step, index),
      h("span.when", null, duration(from), to - from > 1 && ` → ${duration(to)}`),
    );
  });
  const rest = unreached.map((step, index) =>
    h(
      ".step.unreached",
      { title: step.title },
      h(".view"),
      h("span.track"),
      stepCaption(step, steps.length + index),
      h("span.when", null, "not reached"),
    ),
  );
  const strip = h("section.timeline", { "aria-label": "Steps in page time" }, buttons, rest);
  scene.follow((index) => {
    const hadFocus = strip.contains(document.activeElement);
    buttons.forEach((button, at) =>
      Object.assign(button, { ariaCurrent: at === index ? "step" : null, tabIndex: at === index ? 0 : -1 }),
    );
    if (hadFocus) buttons[index]?.focus({ preventScroll: true });
    reveal(strip, buttons[index]);
  });
  return strip;
}

/**
 * @param {Step} step
 * @param {number} index
 */
function stepCaption({ title }, index) {
  const [action] = title.split(/[:\s]/, 1);
  // The values say more than their keys in so little room.
  const gist = title.slice(action.length + 1).replace(/[{}"]|\b(?:role|name|text|label|css|testid|with): /g, "");
  return h("span.caption", null, h("span.number", null, index + 1), h("b", null, action), gist);
}
