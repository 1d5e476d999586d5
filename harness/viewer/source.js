// The scenario's text, with the failing line and the selected step marked.

const TOKENS =
  /((?:^|\s)(?:#|\/\/) .*)|("(?:[^"\\]|\\.)*"|`[^`]*`)|([\w-]+(?=:(?:\s|$)))|(\b(?:\d[\d.]*(?:ms|s|m|h)?|true|false|null|const|let|function|return|await|async|if|else|export|import|throw|new)\b)/g;

/**
 * Enough colour to read YAML, JSON and JavaScript by.
 * @param {string} text
 */
function coloured(text) {
  if (text.length > 2000) return [text];
  const kinds = ["", "comment", "string", "key", "literal"];
  return text.split(TOKENS).map((part, at) => (part && at % 5 ? h(`span.${kinds[at % 5]}`, null, part) : part));
}

/**
 * @param {number} number
 * @param {string} text
 * @param {boolean} atFault
 */
function codeLine(number, text, atFault) {
  return h(atFault ? ".line.at-fault" : ".line", null, h("span.number", null, number), h("span", null, coloured(text)));
}

/**
 * @param {Scene} scene
 * @param {HTMLElement} panel
 */
function sourcePanel(scene, panel) {
  const { error } = scene.attempt;
  /** @type {Map<string, HTMLElement>} */
  const lines = new Map();
  /** @type {(file: string, text: string) => HTMLElement[]} */
  const listing = (file, text) => {
    const rows = text
      .trimEnd()
      .split(/\r?\n/)
      .map((line, at) => {
        const row = codeLine(at + 1, line, error?.file === file && error.line === at + 1);
        lines.set(`${file}:${at + 1}`, row);
        return row;
      });
    return [h("h3.file", null, file), h(".code", null, rows)];
  };
  const files = Object.entries(scene.sources).toSorted(
    ([a], [b]) => Number(b === error?.file) - Number(a === error?.file),
  );
  const thrown = scene.console.find(
    ({ level, text, stack }) =>
      level === "error" && stack?.some(({ code }) => code) && error?.message.includes(text.split("\n", 1)[0]),
  );
  const frame = thrown?.stack?.find(({ code }) => code);
  fill(
    panel,
    files.map(([file, text]) => listing(file, text)),
    frame && [h("h3.file", null, `${frame.url}:${frame.line}`), frameCode(frame)],
  );
  if (!files.length) fill(panel, empty("The source was not kept."));

  const rows = scene.steps.map(({ file, line }) => lines.get(`${file}:${line}`));
  rows.forEach((row, index) => {
    row?.classList.add("step-line");
    row?.addEventListener("click", () => scene.select(index));
  });
  scene.follow((index) => {
    panel.querySelector(".current")?.classList.remove("current");
    rows[index]?.classList.add("current");
    reveal(panel, index === error?.step ? panel.querySelector(".at-fault") : rows[index]);
  });
}

/** @param {StackFrame} frame */
function frameCode({ code, line }) {
  return (
    code &&
    h(
      ".code",
      null,
      code.lines.map((text, at) => codeLine(code.first_line + at, text, code.first_line + at === line)),
    )
  );
}
