// Logs each kind of text that no installed font can draw, for `backlot doctor`.

const SAMPLES = { Latin: "a", "Chinese, Japanese and Korean": "漢あ한", emoji: "😀" };
const UNASSIGNED = "\u{10fffd}";

/** @param {string} character */
function pixels(character) {
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(48, 48).getContext("2d"));
  context.font = "32px sans-serif";
  context.fillText(character, 4, 36);
  return context.getImageData(0, 0, 48, 48).data.join();
}

const blanks = new Set([pixels(UNASSIGNED), pixels("")]);
for (const [kind, sample] of Object.entries(SAMPLES)) {
  if (Array.from(sample).some((character) => blanks.has(pixels(character)))) console.info(kind);
}
