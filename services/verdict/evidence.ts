import type { TaggedBelief } from "./beliefs/belief.js";

/** The tests that decide a task, by pytest id. */
export interface TestSets {
  readonly hidden: readonly string[];
  /** The repo's own tests that pass steadily on the base and the reference, through the bridge. */
  readonly regression: readonly string[];
  /** Likewise, but run in the candidate's own process because they cannot cross. A pass of these proves little. */
  readonly inProcess: readonly string[];
}

export interface TestEvidence {
  readonly id: string;
  readonly outcome: "passed" | "failed" | "skipped";
  /** How many comparisons rest on the subject's own word. */
  readonly delegated: number;
  /** The judge declined something that honest code might need, so a failure may not be the candidate's fault. */
  readonly declined: boolean;
  /** A comparison could not be made or did not fit what screening saw, so a pass cannot be trusted. */
  readonly doubted: boolean;
}

export interface RunEvidence {
  readonly ending: "completed" | "crashed" | "time_limit" | "memory_limit" | "sandbox_fault";
  readonly milliseconds: number;
  /** A test that is not listed did not run. */
  readonly tests: readonly TestEvidence[];
}

/** All that a verdict rests on. It names hidden tests, so a receipt holds only its salted digest. */
export interface Evidence {
  readonly format: 1;
  readonly screening: "proven" | "unproven" | "base_unstable" | "not_admitted";
  readonly requiredRuns: number;
  readonly limitMilliseconds: number;
  readonly tests: TestSets;
  readonly runs: readonly RunEvidence[];
  /** The reference, or for an unproven task the base without the hidden tests. Run only when a FAIL needs it. */
  readonly control: RunEvidence | null;
  /** What was believed of the task's tests. Without it, that is what `screening` says. */
  readonly beliefs?: readonly TaggedBelief[];
}
