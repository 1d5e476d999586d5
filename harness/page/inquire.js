// Takes a question to where it can be answered: a script that is loaded on first use, or a frame of another origin.

/** @typedef {{x: number, y: number, scaleX: number, scaleY: number}} Placement Where a viewport lies in the tab's. */

const inquiry = {
  /** @type {Placement | null} Absent in the tab's own document. */
  placement: null,
  /** @type {Element | undefined} The frame of another origin to which the last question was passed on. */
  frame: undefined,
};

/** Thrown by a locator that leads into a frame of another origin. */
class ForeignFrame extends Error {
  /**
   * @param {Element} frame
   * @param {Locator} locator the one whose `within` is that frame
   */
  constructor(frame, locator) {
    super(`${describe(frame)} is on another origin, where this step cannot reach`);
    this.frame = frame;
    this.locator = locator;
  }
}

/** @param {{name: string, question: unknown, placement?: Placement}} request */
api.inquire = ({ name, question, placement }) => {
  if (!api[name]) return { detour: "load" };
  if (placement) inquiry.placement = placement;
  try {
    return api[name](question);
  } catch (error) {
    if (!(error instanceof ForeignFrame)) throw error;
    const { frame, locator } = error;
    [inquiry.frame, locator.within] = [frame, null];
    const [origin, unit] = [0, 1].map((at) => inTab(frame, outOfFrame(frame, { x: at, y: at })));
    return { detour: { question, placement: { ...origin, scaleX: unit.x - origin.x, scaleY: unit.y - origin.y } } };
  }
};

api.foreignFrame = () => inquiry.frame;

/**
 * Runs something in a new document once its clock is in place, which is still before the app.
 * @param {() => void} run
 */
api.whenBegun = (run) => {
  if (settling.begun) return runReporting(run);
  const { begin } = api;
  api.begin = (start) => {
    const isFirst = !settling.begun;
    begin(start);
    if (isFirst) runReporting(run);
  };
};
