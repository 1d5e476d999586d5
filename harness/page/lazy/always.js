// Tells the runner of every state of some facts that a frame could show, whether or not one is drawn just then.

/** @type {Map<number, {look: () => unknown, told?: string}>} By the index of their step. */
const watches = new Map();
/** @type {Document | undefined} */
let watchedDocument;

function mayBePainted() {
  if (!document.body || isLeaving || location.protocol === "about:") return false;
  if (document.readyState === "complete") return true;
  const sheets = /** @type {NodeListOf<HTMLLinkElement>} */ (
    document.head.querySelectorAll("link[rel=stylesheet][href]:not([disabled])")
  );
  const blocks = (/** @type {HTMLLinkElement} */ link) => !link.sheet && matchMedia(link.media || "all").matches;
  return hasPainted || !(Array.from(sheets).some(blocks) || document.head.querySelector("[blocking~=render]"));
}

let hasPainted = false;
let isLeaving = false;

function sample() {
  if (!mayBePainted()) return;
  for (const [step, watch] of watches) {
    let seen;
    try {
      seen = watch.look();
    } catch (error) {
      seen = { threw: String(error) };
    }
    const text = asJson(seen);
    if (text !== watch.told) report("sighting", { step, seen: text });
    watch.told = text;
  }
}

/** Frame callbacks and resize observers run before the next paint, and may yet put things right. */
function sampleUnlessMore() {
  if (!clock.frameIsWanted && !clock.inFrame && !clock.firing && !needsObservers()) sample();
}

let observedSizes = "";

function needsObservers() {
  const before = observedSizes;
  const watched = [...rendering.observed].flatMap(([observer, targets]) =>
    observer instanceof ResizeObserver ? [...targets] : [],
  );
  observedSizes = watched.map(({ clientWidth, clientHeight }) => [clientWidth, clientHeight]).join();
  return before !== observedSizes;
}

function beginSampling() {
  const soon = () => void native.postTask(sampleUnlessMore, { priority: "user-blocking" });
  const changes = new MutationObserver(soon);
  const observe = (/** @type {Node | undefined} */ root) =>
    root && changes.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  [document, ...Array.from(rendering.shadowRoots, (root) => root.deref())].forEach(observe);
  wrap(Element.prototype, "attachShadow", (original, host, args) => {
    const root = original.apply(host, args);
    observe(root);
    return root;
  });
  // The page may be drawn while it waits for its deferred scripts, however quickly they come in this run.
  listen(document, "readystatechange load", sampleUnlessMore);
  const eachFrame = () => {
    hasPainted = true;
    soon();
    native.requestAnimationFrame(eachFrame);
  };
  native.requestAnimationFrame(eachFrame);

  wrap(api, "settle", async (original, _, [request]) => {
    const status = await original(request);
    sample();
    return status;
  });
  wrap(api, "silence", (original) => ((isLeaving = true), original()));
}

/**
 * @param {{step: number, questions?: Parameters<typeof measure>[0][], script?: () => unknown}} watch
 */
api.watch = ({ step, questions = [], script }) => {
  if (window !== top) return;
  if (watchedDocument !== document) beginSampling();
  watchedDocument = document;
  const evaluate = () => {
    const value = script?.();
    return value instanceof native.Promise ? { error: "`always` cannot await a promise" } : summarise(value);
  };
  watches.set(step, { look: script ? evaluate : () => ({ sights: questions.map(measure) }) });
  sample();
};
