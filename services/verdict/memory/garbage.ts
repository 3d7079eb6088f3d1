import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { MIB } from "../tree/limits.js";

// A buffer's bytes lie outside V8's heap, so V8 lets some 64 MiB of dead ones pile up before it looks for them.

const MOST_DROPPED_BYTES = 2 * MIB;

let collect: NodeJS.GCFunction | undefined;
let dropped = 0;

function collector(): NodeJS.GCFunction {
  if (!collect) setFlagsFromString("--expose-gc");
  return (collect ??= runInNewContext("gc") as NodeJS.GCFunction);
}

/** Frees all that is dead, in a pause of some tens of milliseconds. */
export function collectGarbage(): void {
  collector()();
}

/** Call it for each piece that a stream is done with. Young garbage takes about a millisecond to free. */
export function noteDropped(bytes: number): void {
  dropped += bytes;
  if (dropped < MOST_DROPPED_BYTES) return;
  dropped = 0;
  collector()({ type: "minor" });
}
