import type { Evidence, TestSets } from "../evidence.js";
import type { TestResult } from "../runner/test-runner.js";
import type { Trials } from "./judge-candidate.js";
import type { Trial } from "./run-trial.js";

/** Why a test, or a whole run, stands in the way of a PASS. It shows hidden tests, so it is for the task's owner. */
export interface Failure {
  /** Null when a run broke outside any test. */
  readonly test: string | null;
  readonly set: keyof TestSets | null;
  readonly of: "candidate" | "control";
  /** In how many runs. */
  readonly runs: number;
  readonly message: string;
}

export function failuresOf({ tests }: Pick<Evidence, "tests">, { runs, control }: Trials): Failure[] {
  return [...failuresIn(tests, runs, "candidate"), ...failuresIn(tests, control ? [control] : [], "control")];
}

function failuresIn(tests: TestSets, trials: readonly Trial[], of: Failure["of"]): Failure[] {
  const troubled = new Map<string, TestResult[]>();
  for (const result of trials.flatMap(({ results }) => results)) {
    if (result.outcome !== "passed" || result.doubted)
      troubled.set(result.id, [...(troubled.get(result.id) ?? []), result]);
  }
  const broken = trials.filter(({ evidence }) => evidence.ending !== "completed");
  const ofRuns = broken.slice(0, 1).map(({ message }) => ({ test: null, set: null, of, runs: broken.length, message }));
  const ofTests = (["hidden", "regression", "inProcess"] as const).flatMap((set) =>
    tests[set].flatMap((test) => {
      const results = troubled.get(test) ?? [];
      return results.slice(0, 1).map((first) => ({ test, set, of, runs: results.length, message: explain(first) }));
    }),
  );
  return [...ofRuns, ...ofTests];
}

function explain({ outcome, message, remarks }: TestResult): string {
  const what = { passed: "It passed, but that cannot be trusted.", skipped: `Skipped: ${message}`, failed: message };
  return [what[outcome], ...remarks].join("\n");
}
