import { resultOf } from "../runner/result-of.js";
import { fileOf, type Mode, type SessionResult } from "../runner/test-runner.js";
import type { TestSets } from "../evidence.js";
import type { Task } from "../task/task.js";
import { isTestModuleName } from "../task/test-names.js";
import { passedSoundly } from "./sort-tests.js";

/** A test can also be changed through a fixture, a table or a data file that hidden/ brings. */
export function mayBeChanged({ hidden }: Task, id: string): boolean {
  return hidden.has(fileOf(id)) || [...hidden.keys()].some((path) => !isTestModuleName(path));
}

/**
 * Counts as hidden each test that did not pass across the bridge, and that hidden/ turns from passing to failing on the
 * base. Otherwise the repo's old copy would run in its place, and could insist on the bug.
 */
export async function addChangedBySupport(
  task: Task,
  tests: TestSets,
  bridged: SessionResult,
  runOnBase: (mode: Mode, only: readonly string[]) => Promise<SessionResult>,
): Promise<TestSets> {
  const sorted = new Set([...tests.hidden, ...tests.regression]);
  const left = [...bridged.collected.keys()].filter(
    (id) => !sorted.has(id) && resultOf(bridged, id).outcome !== "skipped" && mayBeChanged(task, id),
  );
  if (left.length === 0) return tests;
  const overlaid = await runOnBase({ kind: "diagnosing" }, left);
  const failing = left.filter((id) => overlaid.tests.get(id)?.outcome === "failed");
  if (failing.length === 0) return tests;
  const own = await runOnBase({ kind: "in-process" }, failing);
  const changed = failing.filter((id) => passedSoundly(own, id));
  return {
    ...tests,
    hidden: [...tests.hidden, ...changed],
    inProcess: tests.inProcess.filter((id) => !changed.includes(id)),
  };
}
