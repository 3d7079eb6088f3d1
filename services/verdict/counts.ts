import { passed, rows } from "./decide.js";
import type { Evidence } from "./evidence.js";

export interface Tally {
  readonly total: number;
  /** How many passed in every run. */
  readonly passed: number;
}

export interface Counts {
  readonly runs: number;
  readonly hidden: Tally;
  readonly regression: Tally;
  readonly inProcess: Tally;
  /** In the run that had the most. */
  readonly delegatedComparisons: number;
}

/** What a receipt says of the evidence in the open. */
export function countEvidence({ tests, runs }: Evidence): Counts {
  const tally = (ids: readonly string[]): Tally => ({
    total: ids.length,
    passed: runs.length === 0 ? 0 : rows(ids, runs).filter((row) => row.every(passed)).length,
  });
  return {
    runs: runs.length,
    hidden: tally(tests.hidden),
    regression: tally(tests.regression),
    inProcess: tally(tests.inProcess),
    delegatedComparisons: Math.max(0, ...runs.map((run) => run.tests.reduce((sum, test) => sum + test.delegated, 0))),
  };
}
