// The cookies that a session sets, where no browser keeps them.

/** @typedef {{ name: string, value: string, host: string, subdomains: boolean, path: string, expires: number | null, httpOnly: boolean }} Cookie */

/**
 * @param {string} line A `Set-Cookie` value.
 * @param {URL} url
 * @param {number} now
 * @returns {Cookie}
 */
export function parseSetCookie(line, url, now) {
  const [[name, value], ...rest] = line.split(";").map((part) => {
    const [key, ...tail] = part.split("=");
    return [key.trim(), tail.join("=").trim()];
  });
  const {
    domain,
    path,
    expires,
    httponly,
    "max-age": age,
  } = Object.fromEntries(rest.map(([key, text]) => [key.toLowerCase(), text]));
  const end = age ? now + Number(age) * 1000 : Date.parse(expires);
  return {
    name,
    value,
    host: domain?.replace(/^\./, "") || url.hostname,
    subdomains: Boolean(domain),
    path: path?.startsWith("/") ? path : url.pathname.replace(/\/[^/]*$/, "") || "/",
    expires: Number.isNaN(end) ? null : end,
    httpOnly: httponly !== undefined,
  };
}

/**
 * The jar with one cookie added, replaced or expired.
 * @param {Cookie[]} jar
 * @param {Cookie} cookie
 */
export const withCookie = (jar, cookie) => [
  ...jar.filter(({ name, host, path }) => name !== cookie.name || host !== cookie.host || path !== cookie.path),
  cookie,
];

/**
 * Each `name=value` to send.
 * @param {Cookie[]} jar
 * @param {URL} url
 * @param {number} now
 */
export const cookiesFor = (jar, url, now) =>
  jar
    .filter(({ host, subdomains }) => url.hostname === host || (subdomains && url.hostname.endsWith(`.${host}`)))
    .filter(({ path }) => url.pathname === path || url.pathname.startsWith(path.replace(/\/?$/, "/")))
    .filter(({ expires }) => expires === null || expires > now)
    .toSorted((a, b) => b.path.length - a.path.length)
    .map(({ name, value }) => `${name}=${value}`);
