// Finds the line of the user's own code that an error came from.

/** @typedef {{ url: string, line: number }} Position */

const OWN_FOLDER = new URL(".", import.meta.url).href;

/** @type {WeakMap<object, Position>} */
const known = new WeakMap();

/**
 * Notes a position that the error's stack lacks, as a syntax error's does.
 * @param {unknown} error
 * @param {Position} position
 */
export function place(error, position) {
  if (Object(error) === error && isUsers(position.url)) known.set(/** @type {object} */ (error), position);
}

/**
 * @param {any} error
 * @returns {Position | undefined}
 */
export function locate(error) {
  const frames = String(error?.stack).matchAll(/(?:^\s+at .*?|@)((?:https?|file):\/\/\S+?):(\d+):\d+\)?$/gm);
  for (const [, url, line] of frames) if (isUsers(url)) return { url, line: Number(line) };
  return known.get(error);
}

/** @param {string} url */
const isUsers = (url) => url !== "" && (!url.startsWith(OWN_FOLDER) || url.includes("/", OWN_FOLDER.length));
