import type { TestSets } from "../evidence.js";
import { resultOf } from "../runner/result-of.js";
import type { OnTest } from "../runner/side-by-side.js";
import type { Findings } from "./findings.js";
import { deriveLimits, isTooSlow, type Usage } from "./limits.js";
import { record, type Round, runRound, usageOf } from "./rounds.js";
import type { Screened, Screening } from "./screening.js";
import { steadyTests } from "./steady-tests.js";

/** How often the tests may be narrowed again because leaving some out made others fail. */
const MAX_CONFIRMATIONS = 3;

export interface Confirmed {
  readonly tests: TestSets;
  readonly round: Round;
}

/** A round just like the control that a FAIL will need. */
function runControl({ task, reference, runner }: Screening, plan: Screened, onTest?: OnTest): Promise<Round> {
  const tests = reference ? plan.tests : { ...plan.tests, hidden: [] };
  return runRound(runner, { ...plan, tests, code: reference ?? task.repo }, onTest);
}

/** Makes sure that exactly the final tests pass together, under what was recorded. */
export async function confirm(
  screening: Screening,
  plan: Screened,
  onTest: OnTest,
  tries = MAX_CONFIRMATIONS,
): Promise<Confirmed> {
  const round = await runControl(screening, plan, onTest);
  const tests = steadyTests(screening.task, plan.tests, { base: [], reference: [round] }, screening.findings);
  if (size(tests) === size(plan.tests) || tries === 1) return { tests, round };
  return confirm(screening, { ...plan, tests }, onTest, tries - 1);
}

/** Rounds ran side by side, so if even the fastest looks too slow, it gets another chance alone. */
export async function fastest(screening: Screening, rounds: readonly Round[], plan: Screened): Promise<Usage> {
  const best = (all: readonly Round[]): Usage =>
    all
      .filter(({ bridged }) => bridged.ending === "completed")
      .map(usageOf)
      .reduce((a, b) => (a.milliseconds <= b.milliseconds ? a : b), {
        milliseconds: plan.limits.seconds * 1000,
        peakMemoryMb: 0,
      });
  const usage = best(rounds);
  if (!isTooSlow(deriveLimits(screening.task.settings.limits, usage), usage)) return usage;
  return best([...rounds, await runControl(screening, plan)]);
}

export function checkSteady(hidden: readonly string[], proofs: readonly Round[], findings: Findings): void {
  // Once a round has run out of time, its failures say nothing of the tests.
  const ended = proofs.filter(({ bridged }) => bridged.ending !== "time_limit");
  if (ended.length < proofs.length && proofs[0]?.bridged.ending !== "time_limit") {
    findings.add("REFERENCE_TOO_SLOW", "The reference ran out of time in one of its runs.");
  }
  for (const id of hidden.filter((one) => record(ended, "bridged", one) !== "always")) {
    const failure = ended
      .map(({ bridged }) => resultOf(bridged, id))
      .find(({ outcome, doubted }) => outcome !== "passed" || doubted);
    findings.add(
      "REFERENCE_UNSTABLE",
      `It passes in only some runs on the reference.\n${[...(failure?.remarks ?? []), failure?.message].join("\n")}`,
      id,
    );
  }
}

function size({ hidden, regression, inProcess }: TestSets): number {
  return hidden.length + regression.length + inProcess.length;
}
