// The glue that wasm-bindgen makes from `src/wasm.rs` when the harness is built.

export default function init(): Promise<unknown>;
export function parseDuration(text: string): number;

export class Engine {
  push(calls: Uint8Array): boolean;
  run(): Uint8Array<ArrayBuffer> | undefined;
  tell(message: string, payload: Uint8Array): string | undefined;
  takeOutputs(): Uint8Array<ArrayBuffer>;
  shareState(state: object): void;
  owesState(): boolean;
  flushState(): void;
  now(): number;
}
