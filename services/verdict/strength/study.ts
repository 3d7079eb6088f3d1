import type { Workplace } from "../runner/pytest-runner.js";
import type { Screened, ScreeningRuns } from "../screening/screening.js";
import type { Task } from "../task/task.js";
import { changedPaths } from "../tree/changed-paths.js";
import { toUtf8 } from "../tree/to-utf8.js";
import type { Tree } from "../tree/tree.js";

const REPORT_CHARACTERS = 50_000;

/** What every step of measuring one task's strength is handed. */
export interface Study extends Screened {
  readonly task: Task;
  readonly reference: Tree;
  /** Its signal also ends the work when the budget runs out. */
  readonly workplace: Workplace;
  /** The files that the reference changes, on each side. */
  readonly edited: { readonly base: Tree; readonly reference: Tree };
  readonly report: string;
  /** Those that show the bug come first. */
  readonly hiddenInOrder: readonly string[];
  /** What all tests take on the reference. */
  readonly referenceMilliseconds: number;
}

export function studyOf(
  task: Task,
  reference: Tree,
  { tests, limits, delegations, runs }: Screened & { readonly runs: ScreeningRuns },
  workplace: Workplace,
): Study {
  const changed = new Set(changedPaths(task.repo, reference));
  const edited = (tree: Tree): Tree => new Map([...tree].filter(([path]) => changed.has(path)));
  const passing = new Set(runs.base[0]?.tests.filter(({ outcome }) => outcome === "passed").map(({ id }) => id));
  return {
    ...{ task, reference, workplace, tests, limits, delegations },
    edited: { base: edited(task.repo), reference: edited(reference) },
    report: (toUtf8(task.bugReport)?.bytes.toString() ?? "").slice(0, REPORT_CHARACTERS),
    hiddenInOrder: tests.hidden.toSorted((a, b) => Number(passing.has(a)) - Number(passing.has(b))),
    referenceMilliseconds: Math.min(...runs.reference.map(({ milliseconds }) => milliseconds)),
  };
}
