import type { TestSets } from "../evidence.js";
import { resultOf } from "../runner/result-of.js";
import { fileOf, type SessionResult } from "../runner/test-runner.js";
import type { Task } from "../task/task.js";
import { testLayout } from "../task/test-layout.js";
import type { Findings } from "./findings.js";

/** All tests, run once on the reference, or on the base if there is none. */
export interface FirstLook {
  readonly bridged: SessionResult;
  /** The repo's own copy of its tests, in one process. */
  readonly alone: SessionResult;
}

/** Whether a test passed, and the pass means what it would in one process. */
export function passedSoundly(session: SessionResult, id: string): boolean {
  const { outcome, uncrossable, doubted } = resultOf(session, id);
  return outcome === "passed" && uncrossable === undefined && !doubted;
}

/** Sorts tests into those that are hidden, those that cross the bridge, and those that must run in one process. */
export function sortTests(task: Task, { bridged, alone }: FirstLook, findings: Findings): TestSets {
  const isOverlaid = (id: string): boolean => task.hidden.has(fileOf(id));
  const isNew = (id: string): boolean => isOverlaid(id) && alone.collected.size > 0 && !alone.collected.has(id);
  const all = [...bridged.collected];
  // A hidden file that does not load stands for all its tests.
  const unloaded = [...bridged.unloaded.keys()].filter((path) => holdsHidden(task, path));
  const written = [...all.filter(([id, { changed }]) => changed || isNew(id)).map(([id]) => id), ...unloaded];

  const hidden = written.filter((id) => {
    const { outcome, message } = resultOf(bridged, id);
    if (outcome === "skipped") findings.add("HIDDEN_TEST_SKIPPED", `The task's own tests skip it: ${message}`, id);
    return outcome !== "skipped";
  });

  const taken = new Set(written);
  const regression = all.map(([id]) => id).filter((id) => !taken.has(id) && passedSoundly(bridged, id));
  for (const id of regression) taken.add(id);

  const { isTest } = testLayout(task);
  const wasRemoved = (id: string): boolean => isOverlaid(id) && !bridged.collected.has(id);
  // A test outside the test folders, such as a doctest in the docs, would be the candidate's own copy.
  const inProcess = [...alone.tests.keys()].filter(
    (id) => !taken.has(id) && passedSoundly(alone, id) && isTest(fileOf(id)) && !wasRemoved(id),
  );

  for (const { id, outcome, message } of alone.unloaded.values()) {
    if (outcome === "failed" && !task.hidden.has(id)) findings.add("REPO_TESTS_DO_NOT_LOAD", message, id);
  }
  return { hidden, regression, inProcess };
}

function holdsHidden({ hidden }: Task, path: string): boolean {
  return hidden.has(path) || [...hidden.keys()].some((file) => file.startsWith(`${path}/`));
}
