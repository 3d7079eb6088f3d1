import type { TestSets } from "../evidence.js";
import type { Task } from "../task/task.js";
import { mayBeChanged } from "./changed-by-support.js";
import type { Findings } from "./findings.js";
import { record, type Round } from "./rounds.js";

export interface Rounds {
  readonly base: readonly Round[];
  /** Empty for a task with no reference. */
  readonly reference: readonly Round[];
}

/** Keeps the repo's tests that pass every time on both trees. */
export function steadyTests(task: Task, tests: TestSets, rounds: Rounds, findings: Findings): TestSets {
  const isSteady = (side: keyof Round) => (id: string) => {
    const records = [record(rounds.base, side, id), record(rounds.reference, side, id)];
    if (records.includes("sometimes"))
      findings.add("REPO_TEST_UNSTEADY", "It passes in some runs and not in others.", id);
    return records.every((one) => one === "always");
  };
  const showsBug = (id: string): boolean =>
    mayBeChanged(task, id) &&
    record(rounds.base, "bridged", id) === "never" &&
    record(rounds.reference, "bridged", id) === "always";

  return {
    hidden: [...tests.hidden, ...tests.regression.filter(showsBug)],
    regression: tests.regression.filter(isSteady("bridged")),
    inProcess: tests.inProcess.filter(isSteady("alone")),
  };
}
