// A classic script for a handlers' frame: `import()` loads into the realm of the script that calls it.

/** @type {any} */ (globalThis).backlotImport = (/** @type {string} */ url) => import(url);
