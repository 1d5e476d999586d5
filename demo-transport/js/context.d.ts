// What a handlers module is given, and what the package offers.

/** The values of a pattern's `:name` segments. */
export type Params = Record<string, string>;

/** `250ms`, `1.5s`, `2m`, `1h`, or a number of milliseconds. */
export type Duration = string | number;

export type Cookies = Record<string, string>;

/** The web's Request, with its Cookie and Origin headers kept. `signal` aborts when the client goes away. */
export type SessionRequest = Request & { readonly cookies: Cookies };

/** Return nothing to pass the request on to the next route, or `Response.error()` to fail it at the network level. */
export type RouteHandler = (request: SessionRequest, params: Params) => Response | void | Promise<Response | void>;

type Values = Record<string, string | string[]>;

export interface RouteOptions {
  /** Takes only this many requests. */
  times?: number;
  /** Takes only the requests that meet this, as `match` does in YAML. */
  match?: {
    query?: Values;
    headers?: Values;
    cookies?: Values;
    form?: Values;
    json?: unknown;
    text?: string;
    operation?: string;
    variables?: unknown;
  };
}

/** The server's end of one WebSocket. */
export interface Peer {
  readonly url: string;
  readonly headers: Headers;
  readonly cookies: Cookies;
  /** The subprotocols that the client offered. */
  readonly protocols: string[];
  /** The first on offer. To choose another, set it before sending or awaiting anything. */
  protocol: string;
  closed: boolean;
  onmessage: ((data: string | Uint8Array) => unknown) | null;
  onclose: ((code: number, reason: string) => unknown) | null;
  /** Text and bytes are sent as they are, and anything else as JSON. */
  send(data: unknown): void;
  close(code?: number, reason?: string): void;
  /** Cuts the connection. Called before anything is sent or awaited, it refuses the socket. */
  drop(): void;
}

export interface Context<State = any> {
  /** Answers the requests that match a pattern such as `POST /api/tasks/:id`. */
  route(pattern: string, handler: RouteHandler, options?: RouteOptions): void;
  /** Accepts the sockets that match a pattern. */
  socket(pattern: string, handler: (peer: Peer, params: Params) => unknown, options?: RouteOptions): void;
  /** The same state as the YAML's. Keep it plain JSON data. */
  readonly state: State;
  /** Sends to every open event stream or socket that matches a pattern. A socket gets only `data`. */
  emit(to: string, message: { data?: unknown; event?: string; id?: string | number }): void;
  /** Calls back on the session's clock, and returns a function that cancels the call. */
  after(duration: Duration, callback: () => unknown): () => void;
  /** Resolves after a while on the session's clock. */
  after(duration: Duration): Promise<void>;
  /** The session's time, in milliseconds since 1970. */
  now(): number;
}

/** A handlers module's default export. */
export type Handlers<State = any> = (context: Context<State>) => void | Promise<void>;

export interface SessionOptions {
  /** Laid over the session, as a scenario's is. */
  overlay?: object;
  /** Default exports of handler modules. Without this, the modules that the sessions name are imported. */
  handlers?: Handlers | Handlers[];
  /** The folder that `file` and `handlers` paths start from. The default is the current one. */
  root?: string;
  /** The app's origin. The default is `https://localhost`. */
  origin?: string;
  /** By default the session's clock stands still until `advance` moves it. */
  clock?: "manual" | "real";
}

export interface Session {
  /** Follows redirects and keeps cookies. An unrouted request rejects. */
  fetch: typeof fetch;
  WebSocket: typeof WebSocket;
  EventSource: typeof EventSource;
  now(): number;
  /** Moves the clock, and resolves once all that was due has been delivered. */
  advance(duration: Duration): Promise<void>;
  /** Sends to every open event stream or socket that matches a pattern. */
  emit(to: string, message: { data?: unknown; event?: string; id?: string | number }): Promise<void>;
  /** Lays routes and state over the running session. */
  overlay(session: object): Promise<void>;
  /** A copy of the state at a JSON Pointer. */
  state(pointer?: string): Promise<any>;
  /** Cuts what is open. Throws a handler's error if no call has reported it. */
  close(): void;
}
