// The data that src/viewer writes. The scripts here are joined into one, and share a scope.

type Status = "passed" | "failed" | "flaky" | "skipped" | "not-run" | "interrupted";
type Child = Node | string | number | false | null | undefined | Child[];
type Bounds = [left: number, top: number, width: number, height: number];

interface Failure {
  kind: string;
  message: string;
  file: string;
  line: number;
  source: string;
  step: number | null;
}

interface Attempt {
  round: number;
  retry: number;
  duration_ms: number;
  page_ms: number;
  error?: Failure;
  evidence?: string[];
  notes?: string[];
}

interface Case {
  id: string;
  status: Status;
  scenario: string;
  file: string;
  device: string;
  tags: string[];
  duration_ms: number;
  repeat: string;
  error?: Failure;
  skip_reason?: string;
  attempts: Attempt[];
}

interface Run {
  status: string;
  duration_ms: number;
  errors: string[];
  warnings: string[];
  shard: { index: number; count: number } | null;
  coverage: number | null;
  provenance: {
    started: string;
    command: string;
    backlot: string;
    platform: string;
    browser: string | null;
    seed: number;
    source: { head: string | null } | null;
  };
}

interface Moment {
  real_ms: number;
  page_ms: number;
}

interface Timed extends Moment {
  step: number | null;
}

interface Step {
  file: string;
  line: number;
  title: string;
  started: Moment;
  ended: Moment;
  pictures?: StepPicture[];
}

interface StepPicture {
  when: "input" | "after";
  file: string;
  width: number;
  target: { x: number; y: number; width: number; height: number } | null;
  point: { x: number; y: number } | null;
}

interface StackFrame {
  function: string;
  url: string;
  line: number;
  column: number;
  code?: { first_line: number; lines: string[] };
}

interface ConsoleLine extends Timed {
  level: string;
  source: string;
  text: string;
  stack?: StackFrame[];
}

interface Excerpt {
  text: string;
  bytes: number;
}

interface Frame extends Timed {
  from_page: boolean;
  data: Excerpt;
}

interface Exchange extends Timed {
  ended: Moment | null;
  method: string;
  url: string;
  status: number | null;
  answered_by: string | null;
  request_headers: [string, string][];
  response_headers: [string, string][];
  request_body: Excerpt | null;
  response_body: Excerpt | null;
  frames?: Frame[];
  state_changes?: { op: string; path: string; value?: unknown }[];
}

interface PageNode {
  depth: number;
  tag?: string;
  attributes?: [string, string][];
  text?: string;
  bounds?: Bounds;
  level?: number;
  role?: string;
  name?: string;
  states?: string[];
}

/** An attempt's view.js. */
interface Recording {
  steps: Step[];
  unreached: Step[];
  console: ConsoleLine[];
  traffic: Exchange[];
  sources: Record<string, string>;
  page: { url: string; width: number; nodes: PageNode[]; cut: boolean } | null;
}

/** Its replay.js. */
interface Replay {
  steps: Step[];
  difference: string | null;
}

interface Picture {
  label: string;
  url: string;
  /** In CSS pixels of the page. */
  width?: number;
  /** Holds the target and the point to mark. */
  marks?: StepPicture;
  /** Whether the DOM was kept as of this picture. */
  final?: boolean;
}

/** One attempt on screen. Its parts keep in step through this. */
interface Scene extends Recording {
  attempt: Attempt;
  replay: Replay | null;
  step: number;
  select(step: number): void;
  /** Calls back now, and whenever another step is selected. */
  follow(listener: (step: number) => void): void;
  outline(bounds: Bounds | undefined): void;
  pick(node: PageNode): void;
}

interface Cause {
  kind: string;
  title: string;
  /** The step, where the title alone would not tell causes apart. */
  step: string;
  cases: Case[];
}
