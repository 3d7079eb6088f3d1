import { groundsOf } from "./beliefs/rules.js";
import type { Evidence, RunEvidence, TestEvidence } from "./evidence.js";

export type Decision =
  | { readonly verdict: "PASS"; readonly reason: "ALL_TESTS_PASSED" }
  | { readonly verdict: "FAIL"; readonly reason: FailReason }
  | { readonly verdict: "INCONCLUSIVE"; readonly reason: HoldReason };

type FailReason = "BUG_NOT_FIXED" | "REGRESSION" | "CRASHED" | "TIME_LIMIT" | "MEMORY_LIMIT";

type HoldReason =
  | "TASK_NOT_ADMITTED"
  | "BASE_UNSTABLE"
  | "SANDBOX_FAULT"
  | "CONTROL_FAILED"
  | "CANDIDATE_UNSTABLE"
  | "COMPARISON_UNTRUSTED"
  | "TASK_UNPROVEN"
  | "BELIEF_NOT_FACT";

/** One test's evidence in each run; undefined where it did not run. */
type Row = readonly (TestEvidence | undefined)[];

/** The verdict rules. Only facts support a PASS or a FAIL, and a hold needs none. */
export function decide(evidence: Evidence): Decision {
  const { beliefs, screening } = evidence;
  const decision = decideByRuns(evidence);
  if (decision.verdict === "INCONCLUSIVE" || beliefs === undefined) return decision;
  return groundsOf(beliefs, screening === "proven") === "fact" ? decision : hold("BELIEF_NOT_FACT");
}

/** The first rule that applies decides. */
function decideByRuns(evidence: Evidence): Decision {
  const { screening, tests, runs, control } = evidence;
  if (screening === "base_unstable") return hold("BASE_UNSTABLE");
  if (screening === "not_admitted" || tests.hidden.length === 0) return hold("TASK_NOT_ADMITTED");
  if (runs.length < Math.max(1, evidence.requiredRuns)) return hold("SANDBOX_FAULT");
  if ([...runs, control].some((run) => run?.ending === "sandbox_fault")) return hold("SANDBOX_FAULT");
  if (control !== null && !controlPassed(evidence, control)) return hold("CONTROL_FAILED");

  const hidden = rows(tests.hidden, runs);
  const all = [...hidden, ...rows([...tests.regression, ...tests.inProcess], runs)];
  const completed = runs.filter((run) => run.ending === "completed").length;
  if (completed > 0 && completed < runs.length) return hold("CANDIDATE_UNSTABLE");
  if (all.some((row) => row.some(passed) && !row.every(passed))) return hold("CANDIDATE_UNSTABLE");

  if (all.some(failsByItself)) {
    if (control === null) return hold("CONTROL_FAILED");
    return { verdict: "FAIL", reason: failReason(runs, hidden) };
  }
  if (!all.every((row) => row.every((test) => passed(test) && !test?.doubted))) return hold("COMPARISON_UNTRUSTED");
  if (completed === 0) return hold("CANDIDATE_UNSTABLE");
  if (screening === "unproven") return hold("TASK_UNPROVEN");
  return { verdict: "PASS", reason: "ALL_TESTS_PASSED" };
}

function hold(reason: HoldReason): Decision {
  return { verdict: "INCONCLUSIVE", reason };
}

export function rows(ids: readonly string[], runs: readonly RunEvidence[]): Row[] {
  const byId = runs.map((run) => new Map(run.tests.map((test) => [test.id, test])));
  return ids.map((id) => byId.map((run) => run.get(id)));
}

export function passed(test: TestEvidence | undefined): boolean {
  return test?.outcome === "passed";
}

function failsByItself(row: Row): boolean {
  return row.every((test) => !passed(test) && !test?.declined);
}

function controlPassed({ screening, tests, runs, limitMilliseconds }: Evidence, control: RunEvidence): boolean {
  const ids = [...(screening === "proven" ? tests.hidden : []), ...tests.regression, ...tests.inProcess];
  // The reference needed under a third of the limit at screening. Past half, the host is too busy to blame a time-out.
  const busy = runs.some((run) => run.ending === "time_limit") && control.milliseconds * 2 > limitMilliseconds;
  return control.ending === "completed" && !busy && rows(ids, [control]).every((row) => row.every(passed));
}

function failReason(runs: readonly RunEvidence[], hidden: readonly Row[]): FailReason {
  if (runs.every((run) => run.ending === "time_limit")) return "TIME_LIMIT";
  if (runs.every((run) => run.ending === "memory_limit")) return "MEMORY_LIMIT";
  if (runs.every((run) => run.ending !== "completed")) return "CRASHED";
  return hidden.some(failsByItself) ? "BUG_NOT_FIXED" : "REGRESSION";
}
