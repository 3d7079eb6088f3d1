import type { Limits } from "../../../sandbox/sandbox.js";
import type { RunEvidence, TestSets } from "../evidence.js";
import type { Progress } from "../progress.js";
import type { Delegations, TestRunner } from "../runner/test-runner.js";
import type { Task } from "../task/task.js";
import type { Tree } from "../tree/tree.js";
import type { Findings } from "./findings.js";

/** What every step of one task's screening is handed. */
export interface Screening {
  readonly task: Task;
  readonly reference: Tree | undefined;
  readonly runner: TestRunner;
  readonly findings: Findings;
  readonly progress: Progress;
}

/** How the chosen tests fared at screening, for a reviewer to hold a candidate's runs against. */
export interface ScreeningRuns {
  readonly base: readonly RunEvidence[];
  /** Empty for a task with no reference. */
  readonly reference: readonly RunEvidence[];
}

/** How patches are to be judged. */
export interface Screened {
  readonly tests: TestSets;
  readonly limits: Limits;
  readonly delegations: Delegations;
}
