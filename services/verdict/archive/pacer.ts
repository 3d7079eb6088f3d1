import { setImmediate } from "node:timers/promises";

export type Pause = () => Promise<void> | undefined;

const TURN_MS = 8;

/** Returns a function to await between pieces of long work. Every few milliseconds, it lets other requests run. */
export function pacer(): Pause {
  let since = performance.now();
  return () => {
    if (performance.now() - since < TURN_MS) return undefined;
    return setImmediate().then(() => void (since = performance.now()));
  };
}
