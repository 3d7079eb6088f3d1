import fc from "fast-check";
import { describe, expect, it } from "vitest";
import type { Tag } from "../../services/verdict/beliefs/belief.js";
import { decide } from "../../services/verdict/decide.js";
import type { Evidence, RunEvidence, TestEvidence } from "../../services/verdict/evidence.js";

const IDS = ["hidden", "regression", "alone"] as const;
type Changes = Partial<Record<(typeof IDS)[number], Partial<TestEvidence> | null>>;

/** A run in which all passes, but for `changes`. Null is a test that did not run. */
function run(changes: Changes = {}, ending: RunEvidence["ending"] = "completed", milliseconds = 1000): RunEvidence {
  const clean = { outcome: "passed", delegated: 0, declined: false, doubted: false } as const;
  return {
    ending,
    milliseconds,
    tests: IDS.flatMap((id) => (changes[id] === null ? [] : { id, ...clean, ...changes[id] })),
  };
}

function evidence(runs: RunEvidence[], rest: Partial<Evidence> = {}): Evidence {
  const tests = { hidden: ["hidden"], regression: ["regression"], inProcess: ["alone"] };
  return {
    format: 1,
    screening: "proven",
    requiredRuns: 2,
    limitMilliseconds: 10_000,
    tests,
    runs,
    control: run(),
    ...rest,
  };
}

const twice = (...args: Parameters<typeof run>): RunEvidence[] => [run(...args), run(...args)];
const failed = { outcome: "failed" } as const;
const believing = (catching: Tag, stable: Tag = "fact"): Partial<Evidence> => ({
  beliefs: [
    { claim: "tests_catch_bug", tag: catching },
    { claim: "test_stable", test: "hidden", tag: stable },
  ],
});
const unprovenFail = (rest: Partial<Evidence>) =>
  evidence(twice({ hidden: failed }), { screening: "unproven", ...rest });
const NOT_FACT = "INCONCLUSIVE BELIEF_NOT_FACT";

describe("decide", () => {
  it.each<[string, Evidence, string]>([
    ["all passes", evidence(twice(), { control: null }), "PASS ALL_TESTS_PASSED"],
    ["a hidden test fails", evidence(twice({ hidden: failed, regression: failed })), "FAIL BUG_NOT_FIXED"],
    ["a hidden test is skipped", evidence(twice({ hidden: { outcome: "skipped" } })), "FAIL BUG_NOT_FIXED"],
    ["a hidden test is missing", evidence(twice({ hidden: null })), "FAIL BUG_NOT_FIXED"],
    ["a regression test fails", evidence(twice({ regression: failed })), "FAIL REGRESSION"],
    ["an in-process test fails", evidence(twice({ alone: failed })), "FAIL REGRESSION"],
    ["every run crashes", evidence(twice({ hidden: null }, "crashed")), "FAIL CRASHED"],
    ["every run times out", evidence(twice({ hidden: failed }, "time_limit")), "FAIL TIME_LIMIT"],
    ["every run is too large", evidence(twice({ hidden: failed }, "memory_limit")), "FAIL MEMORY_LIMIT"],
    [
      "one failure is declined, another is not",
      evidence(twice({ hidden: { ...failed, declined: true }, regression: failed })),
      "FAIL REGRESSION",
    ],
    [
      "an unproven task's test fails",
      evidence(twice({ hidden: failed }), { screening: "unproven", control: run({ hidden: null }) }),
      "FAIL BUG_NOT_FIXED",
    ],
    ["the task is not admitted", evidence([], { screening: "not_admitted" }), "INCONCLUSIVE TASK_NOT_ADMITTED"],
    ["the base is unstable", evidence([], { screening: "base_unstable" }), "INCONCLUSIVE BASE_UNSTABLE"],
    ["a run is lacking", evidence([run()]), "INCONCLUSIVE SANDBOX_FAULT"],
    ["a sandbox broke", evidence([run(), run({}, "sandbox_fault")]), "INCONCLUSIVE SANDBOX_FAULT"],
    ["there is no control", evidence(twice({ hidden: failed }), { control: null }), "INCONCLUSIVE CONTROL_FAILED"],
    [
      "the control fails",
      evidence(twice({ hidden: failed }), { control: run({ alone: failed }) }),
      "INCONCLUSIVE CONTROL_FAILED",
    ],
    [
      "the control is slow beside a time-out",
      evidence(twice({ hidden: failed }, "time_limit"), { control: run({}, "completed", 5001) }),
      "INCONCLUSIVE CONTROL_FAILED",
    ],
    [
      "runs differ",
      evidence([run({ hidden: failed, regression: failed }), run({ regression: failed })]),
      "INCONCLUSIVE CANDIDATE_UNSTABLE",
    ],
    [
      "only one run times out",
      evidence([run({ hidden: failed }), run({ hidden: failed }, "time_limit")]),
      "INCONCLUSIVE CANDIDATE_UNSTABLE",
    ],
    [
      "a failure is the judge's doing",
      evidence(twice({ hidden: { ...failed, declined: true } })),
      "INCONCLUSIVE COMPARISON_UNTRUSTED",
    ],
    [
      "a pass is doubted once",
      evidence([run(), run({ hidden: { doubted: true } })]),
      "INCONCLUSIVE COMPARISON_UNTRUSTED",
    ],
    ["the task is unproven", evidence(twice(), { screening: "unproven" }), "INCONCLUSIVE TASK_UNPROVEN"],
    ["a PASS rests on facts", evidence(twice(), believing("fact")), "PASS ALL_TESTS_PASSED"],
    ["a PASS rests on noise", evidence(twice(), believing("fact", "noise")), NOT_FACT],
    ["a PASS rests on a hypothesis", evidence(twice(), believing("hypothesis")), NOT_FACT],
    ["a PASS rests on nothing", evidence(twice(), { beliefs: [] }), NOT_FACT],
    ["a FAIL rests on noise", evidence(twice({ hidden: failed }), believing("fact", "noise")), NOT_FACT],
    ["an unproven task's FAIL rests on what was measured", unprovenFail(believing("hypothesis")), "FAIL BUG_NOT_FIXED"],
    ["an unproven task's FAIL rests on noise", unprovenFail(believing("hypothesis", "noise")), NOT_FACT],
    ["a hold rests on noise", evidence([run()], believing("noise")), "INCONCLUSIVE SANDBOX_FAULT"],
  ])("when %s", (_, given, expected) => {
    const { verdict, reason } = decide(given);
    expect(`${verdict} ${reason}`).toBe(expected);
  });

  it("moves money only on clean evidence, in whatever order the runs come", () => {
    const usually = <T>(usual: T, ...others: T[]) =>
      fc.oneof({ arbitrary: fc.constant(usual), weight: 8 }, fc.constantFrom(...others));
    const test = usually<Partial<TestEvidence> | null>(
      {},
      null,
      failed,
      { outcome: "skipped" },
      { doubted: true },
      { ...failed, declined: true },
    );
    const ending = usually<RunEvidence["ending"]>(
      "completed",
      "crashed",
      "time_limit",
      "memory_limit",
      "sandbox_fault",
    );
    const anyRun = fc
      .tuple(fc.record({ hidden: test, regression: test, alone: test }), ending)
      .map((parts) => run(...parts));
    const anyRuns = fc.oneof(
      fc.array(anyRun, { maxLength: 3 }),
      anyRun.map((one) => [one, one]),
    );
    const clean = (one: RunEvidence | null): boolean =>
      one?.ending === "completed" && one.tests.filter(({ outcome }) => outcome === "passed").length === IDS.length;
    const seen = new Set<string>();

    const property = fc.property(anyRuns, fc.option(anyRun), (runs, control) => {
      const decision = decide(evidence(runs, { control }));
      seen.add(decision.verdict);
      expect(decide(evidence(runs.toReversed(), { control }))).toEqual(decision);
      if (decision.verdict === "PASS") {
        expect(runs.length >= 2 && runs.every((one) => clean(one) && !one.tests.some(({ doubted }) => doubted))).toBe(
          true,
        );
      }
      if (decision.verdict === "FAIL") expect(clean(control) && runs.length >= 2 && !runs.some(clean)).toBe(true);
    });
    fc.assert(property, { seed: 1, numRuns: 3000 });
    expect(seen.size).toBe(3);
  });
});
