// Seeded randomness: one stream for each document or worker of a case.

/** @param {string} seed */
function installRandomness(seed) {
  // The sfc32 generator, with the seed stirred in one character at a time.
  let [a, b, c, counter] = [0x9e3779b9, 0x243f6a88, 0xb7e15162, 1];
  const next = () => {
    const result = (a + b + counter++) | 0;
    a = b ^ (b >>> 9);
    b = (c + (c << 3)) | 0;
    c = (((c << 21) | (c >>> 11)) + result) | 0;
    return result >>> 0;
  };
  for (const character of seed.padEnd(seed.length + 16)) {
    a ^= character.charCodeAt(0);
    next();
  }

  wrap(Math, "random", () => (next() * 2 ** 21 + (next() >>> 11)) / 2 ** 53);
  wrap(Crypto.prototype, "getRandomValues", (original, self, [array]) => {
    // The original throws for what the standard refuses.
    original.call(self, array);
    const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
    for (let at = 0; at < bytes.length; at++) bytes[at] = next();
    return array;
  });
  wrap(Crypto.prototype, "randomUUID", () =>
    "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx".replace(/[xy]/g, (slot) =>
      (slot === "x" ? next() & 15 : 8 + (next() & 3)).toString(16),
    ),
  );
}
