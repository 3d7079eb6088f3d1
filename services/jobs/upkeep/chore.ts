import type { Duty } from "../duty.js";

/** A duty that each round does in full. */
export function chore(name: string, everyMs: number, work: (signal: AbortSignal) => Promise<unknown>): Duty {
  return { name, everyMs, round: (signal) => work(signal).then(() => false) };
}
