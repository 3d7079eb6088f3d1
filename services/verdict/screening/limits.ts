import type { Limits } from "../../../sandbox/sandbox.js";
import type { TaskSettings } from "../task/task.js";
import type { Findings } from "./findings.js";

/** What one run of the reference took. */
export interface Usage {
  readonly milliseconds: number;
  readonly peakMemoryMb: number;
}

type Stated = TaskSettings["limits"];

/** For the first run, which also tries the tests that are then moved or left out. */
export function firstLimits(stated: Stated): Limits {
  return { seconds: stated.seconds === undefined ? 900 : stated.seconds * 3, memoryMb: stated.memoryMb ?? 4096 };
}

export function deriveLimits(stated: Stated, { milliseconds, peakMemoryMb }: Usage): Limits {
  return {
    seconds: stated.seconds ?? Math.max(30, Math.ceil((milliseconds * 5) / 1000)),
    memoryMb: stated.memoryMb ?? Math.max(1024, Math.ceil(peakMemoryMb * 4)),
  };
}

export function isTooSlow(limits: Limits, { milliseconds }: Usage): boolean {
  return milliseconds * 3 >= limits.seconds * 1000;
}

/** An honest fix may be slower and larger than the reference, so the limits must leave it room. */
export function checkHeadroom(limits: Limits, usage: Usage, findings: Findings): void {
  if (isTooSlow(limits, usage)) {
    const took = (usage.milliseconds / 1000).toFixed(1);
    findings.add("REFERENCE_TOO_SLOW", `The tests take ${took} s, which is not under a third of ${limits.seconds} s.`);
  }
  if (usage.peakMemoryMb * 2 >= limits.memoryMb) {
    const used = Math.ceil(usage.peakMemoryMb);
    findings.add("REFERENCE_TOO_LARGE", `The tests use ${used} MB, which is not under half of ${limits.memoryMb} MB.`);
  }
}
