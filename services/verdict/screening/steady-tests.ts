import type { TestSets } from "../evidence.js";
import { fileOf } from "../runner/test-runner.js";
import type { Task } from "../task/task.js";
import { isTestModuleName } from "../task/test-names.js";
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
  // A test can also be changed through a fixture, a table or a data file that hidden/ brings.
  const bringsSupport = [...task.hidden.keys()].some((path) => !isTestModuleName(path));
  const showsBug = (id: string): boolean =>
    (bringsSupport || task.hidden.has(fileOf(id))) &&
    record(rounds.base, "bridged", id) === "never" &&
    record(rounds.reference, "bridged", id) === "always";

  return {
    hidden: [...tests.hidden, ...tests.regression.filter(showsBug)],
    regression: tests.regression.filter(isSteady("bridged")),
    inProcess: tests.inProcess.filter(isSteady("alone")),
  };
}
