import type { Cause, ChallengeRun, Expectation, Obstacle } from "./challenge-run.js";
import { type Sealed, type Weighed, weighRuns } from "./weigh-runs.js";

export type Conclusion = { readonly weighed: readonly Weighed[] } & (
  | { readonly result: "confirmed"; readonly reason: null }
  | { readonly result: "contradicted"; readonly reason: Cause }
  | { readonly result: "unsure"; readonly reason: Obstacle }
);

/** A challenge's result. A worker that could not build the task's environment has no runs. */
export function conclude(seal: Sealed, expected: Expectation, runs: readonly ChallengeRun[]): Conclusion {
  const unsure = (reason: Obstacle): Conclusion => ({ result: "unsure", reason, weighed: [] });
  if (runs.length === 0) return unsure("ENVIRONMENT_UNAVAILABLE");
  if (runs.some(({ ending }) => ending === "sandbox_fault")) return unsure("SANDBOX_FAULT");
  const weighed = weighRuns(seal, expected, runs);
  if (weighed.length === 0) return unsure("RUNS_UNTELLING");
  const against = weighed.filter(({ stance }) => stance === "contradicts");
  if (against.length === 0) return { result: "confirmed", reason: null, weighed };
  return { result: "contradicted", reason: causeOf(expected, against), weighed };
}

function causeOf(expected: Expectation, against: readonly Weighed[]): Cause {
  if (expected !== "screening") return "VERDICT_NOT_REPRODUCED";
  const tests = against.filter(({ claim }) => claim === "test_stable");
  if (tests.length === 0) return "SCREENING_NOT_REPRODUCED";
  return tests.some(({ finding }) => finding === "flaky") ? "TEST_FLAKY" : "TEST_SEED_DEPENDENT";
}
