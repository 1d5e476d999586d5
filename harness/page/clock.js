// This realm's view of the shared clock. Only the runner moves it.

const FRAME_MS = 16;
/** The HTML standard clamps a timer nested deeper than this to 4 ms. */
const FREE_NESTING = 5;
/** A loop that reads the time this often in one task is waiting for it to move. */
const SPIN_READS = 2_000_000;
const SPIN_READS_PER_MS = 10_000;

/** @typedef {{id: number, due: number, order: number, depth: number, every?: number, run: () => void}} Timer */

const clock = {
  shared: false,
  now: 0,
  origin: 0,
  /** @type {Map<number, Timer>} */
  timers: new Map(),
  /** @type {Timer[]} Latest first. A cancelled timer stays until it comes up. */
  queue: [],
  lastId: 0,
  depth: 0,
  firing: false,
  /** @type {Map<number, FrameRequestCallback>} */
  frameCallbacks: new Map(),
  /** @type {number | undefined} */
  frameTimer: undefined,
  /** Whether a callback was requested from outside a frame, so that it is not just a loop's next turn. */
  frameIsWanted: false,
  inFrame: false,
  reads: 0,
  spunTo: 0,
};

function readClock() {
  if (++clock.reads > SPIN_READS && clock.reads % SPIN_READS_PER_MS === 0) {
    clock.spunTo = Math.max(clock.spunTo, clock.now) + 1;
  }
  return Math.max(clock.now, clock.spunTo);
}

function pageTime() {
  return readClock() - clock.origin;
}

/**
 * @param {Pick<Timer, "id" | "run" | "every">} timer
 * @param {number} delay
 */
function schedule({ id, run, every }, delay) {
  const due = clock.now + (clock.depth > FREE_NESTING ? Math.max(delay, 4) : delay);
  const timer = { id, run, every, due, order: ++clock.lastId, depth: clock.depth + 1 };
  let [low, high] = [0, clock.queue.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (clock.queue[middle].due > due) low = middle + 1;
    else high = middle;
  }
  clock.queue.splice(low, 0, timer);
  clock.timers.set(id, timer);
  if (due === clock.now) fireDueTimers();
  return id;
}

/**
 * @param {() => void} run
 * @param {number} delay
 */
function after(run, delay) {
  return schedule({ id: ++clock.lastId, run }, delay);
}

/** @param {unknown} id */
function cancel(id) {
  clock.timers.delete(Number(id));
}

function nextTimer() {
  for (let timer; (timer = clock.queue.at(-1)); clock.queue.pop()) {
    if (clock.timers.get(timer.id) === timer) return timer;
  }
  return undefined;
}

/** @param {() => void} run */
function runReporting(run) {
  try {
    run();
  } catch (error) {
    native.reportError(error);
  }
}

function dueTimer() {
  const timer = nextTimer();
  return timer && timer.due <= clock.now ? timer : undefined;
}

/** One timer to a task, so that promises and messages run between timers as they do in real time. */
function fireDueTimers() {
  if (clock.firing || !dueTimer()) return;
  clock.firing = true;
  void native.postTask(() => {
    const timer = dueTimer();
    clock.firing = false;
    if (!timer) return;
    clock.queue.pop();
    clock.depth = timer.depth;
    stirs++;
    runReporting(timer.run);
    if (timer.every !== undefined && clock.timers.has(timer.id)) schedule(timer, timer.every);
    else clock.timers.delete(timer.id);
    fireDueTimers();
  });
}

/** Each callback gets a task of its own, so that promises settle between them as in a real frame. */
function startFrame() {
  cancel(clock.frameTimer);
  clock.frameTimer = undefined;
  clock.frameIsWanted = false;
  const time = pageTime();
  clock.depth = 0;
  for (const [id, callback] of clock.frameCallbacks) {
    after(() => {
      clock.inFrame = true;
      clock.depth = 0;
      if (clock.frameCallbacks.delete(id)) callback(time);
    }, 0);
  }
}

/** Whether script may be moving something from one frame to the next. */
function isAnimatingByScript() {
  if (clock.frameCallbacks.size > 0) return true;
  for (const { every } of clock.timers.values()) if (every !== undefined && every <= 2 * FRAME_MS) return true;
  return false;
}

function installTimers() {
  wrap(scope, "setTimeout setInterval", (original, _, [handler, timeout, ...args], name) => {
    // Source text goes to the browser's own timer, which applies the page's policy to it.
    const run = typeof handler === "function" ? () => handler.apply(scope, args) : () => original.call(scope, handler);
    const delay = Math.max(timeout | 0, 0);
    return schedule({ id: ++clock.lastId, run, every: name === "setInterval" ? Math.max(delay, 1) : undefined }, delay);
  });
  wrap(scope, "clearTimeout clearInterval cancelIdleCallback", (_, __, [id]) => cancel(id));

  wrap(scope, "requestAnimationFrame", (original, _, [callback]) => {
    if (typeof callback !== "function") return original.call(scope, callback);
    clock.frameTimer ??= after(startFrame, FRAME_MS);
    clock.frameIsWanted ||= !clock.inFrame;
    clock.frameCallbacks.set(++clock.lastId, callback);
    return clock.lastId;
  });
  wrap(scope, "cancelAnimationFrame", (_, __, [id]) => void clock.frameCallbacks.delete(id));
  wrap(scope, "requestIdleCallback", (_, __, [callback]) =>
    after(() => {
      // An idle loop asks until time runs out, and time stands still, so each question uses some up.
      let left = 50;
      callback({ didTimeout: false, timeRemaining: () => (left = Math.max(left - 0.1, 0)) });
    }, 0),
  );

  wrap(AbortSignal, "timeout", (_, __, [delay]) => {
    const controller = new AbortController();
    after(() => controller.abort(new DOMException("signal timed out", "TimeoutError")), Math.trunc(delay));
    return controller.signal;
  });
  wrap(scope.Scheduler.prototype, "postTask", (original, self, [task, options]) => {
    if (!(options?.delay > 0)) return original.call(self, task, options);
    return new native.Promise((resolve) => {
      const post = () => resolve(original.call(self, task, { ...options, delay: 0 }));
      const id = after(post, Math.trunc(options.delay));
      if (options.signal) listen(options.signal, "abort", () => clock.timers.delete(id) && post());
    });
  });
}

function installDates() {
  wrap(native.Date, "now", readClock);
  scope.Date = native.Date.prototype.constructor = new Proxy(native.Date, {
    apply: () => new native.Date(readClock()).toString(),
    construct: (target, args, newTarget) => Reflect.construct(target, args.length ? args : [readClock()], newTarget),
  });
  wrap(Performance.prototype, "now", pageTime);
  wrapProperty(Performance.prototype, "timeOrigin", { get: () => clock.origin });

  /** @type {WeakMap<Event, number>} */
  const stamps = new WeakMap();
  wrapProperty(Event.prototype, "timeStamp", {
    get: (_, event) => stamps.get(event) ?? stamps.set(event, pageTime()).get(event),
  });

  const formats = Intl.DateTimeFormat.prototype;
  wrap(formats, "formatToParts", (original, self, [date = readClock()]) => original.call(self, date));
  wrapProperty(formats, "format", {
    get(original) {
      const format = original();
      return (date = readClock()) => format(date);
    },
  });

  const temporal = scope.Temporal;
  const instant = () => temporal.Instant.fromEpochMilliseconds(readClock());
  const zoned = (zone = temporal.Now.timeZoneId()) => instant().toZonedDateTimeISO(zone);
  wrap(temporal?.Now, "instant", instant);
  wrap(temporal?.Now, "zonedDateTimeISO", (_, __, [zone]) => zoned(zone));
  wrap(temporal?.Now, "plainDateTimeISO", (_, __, [zone]) => zoned(zone).toPlainDateTime());
  wrap(temporal?.Now, "plainDateISO", (_, __, [zone]) => zoned(zone).toPlainDate());
  wrap(temporal?.Now, "plainTimeISO", (_, __, [zone]) => zoned(zone).toPlainTime());
}

/** @param {number} now */
function installClock(now) {
  clock.shared = true;
  clock.now = clock.origin = now;
  installTimers();
  installDates();
  // The browser's own class would reconnect by real time.
  if (scope.EventSource) scope.EventSource = createEventSource(scope.fetch.bind(scope), after, cancel);
}
