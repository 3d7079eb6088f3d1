import fc from "fast-check";
import type { Evidence, RunEvidence, TestEvidence } from "../../services/verdict/evidence.js";

const IDS = ["h[é]", "h[\u{1f600}\n]", "r", "p"];

const rarely = <T>(usual: fc.Arbitrary<T>, other: fc.Arbitrary<T>) =>
  fc.oneof({ arbitrary: usual, weight: 6 }, { arbitrary: other, weight: 1 });

const passing = IDS.map((id) => ({ id, outcome: "passed", delegated: 0, declined: false, doubted: false }) as const);

const entry: fc.Arbitrary<TestEvidence> = fc.record({
  id: fc.constantFrom(...IDS, "unlisted"),
  outcome: fc.constantFrom("passed", "failed", "skipped"),
  delegated: fc.nat(3),
  declined: rarely(fc.constant(false), fc.constant(true)),
  doubted: rarely(fc.constant(false), fc.constant(true)),
});

/** A good run with a few things changed, so that the later rules are reached too. Ids repeat, or are missing. */
const run: fc.Arbitrary<RunEvidence> = fc.record({
  ending: fc.oneof(
    fc.constant("completed" as const),
    fc.constantFrom("completed", "crashed", "time_limit", "memory_limit", "sandbox_fault"),
  ),
  milliseconds: fc.constantFrom(0, 12.5, 500, 501),
  tests: fc
    .tuple(rarely(fc.constant(passing), fc.subarray(passing)), fc.array(entry, { maxLength: 2 }))
    .map((lists) => lists.flat()),
});

const goodControl = run.map((some): RunEvidence => ({ ...some, ending: "completed", tests: passing }));

const belief = fc.record({
  claim: fc.constantFrom("tests_catch_bug", "tests_stable"),
  tag: fc.constantFrom("fact", "fact", "hypothesis", "noise"),
});

const withoutBeliefs: fc.Arbitrary<Evidence> = fc.record({
  format: fc.constant(1),
  screening: rarely(fc.constantFrom("proven", "unproven"), fc.constantFrom("base_unstable", "not_admitted")),
  requiredRuns: fc.nat(2),
  limitMilliseconds: fc.constant(1000),
  tests: fc.record({
    hidden: rarely(fc.constant(IDS.slice(0, 2)), fc.subarray(IDS.slice(0, 2))),
    regression: fc.subarray(["r"]),
    inProcess: fc.subarray(["p"]),
  }),
  runs: fc.oneof(
    fc.array(run, { maxLength: 3 }),
    run.map((same) => [same, same]),
  ),
  control: fc.oneof(goodControl, goodControl, run, fc.constant(null)),
});

export const anyEvidence: fc.Arbitrary<Evidence> = fc
  .tuple(withoutBeliefs, fc.oneof(fc.constant({}), fc.record({ beliefs: fc.array(belief, { maxLength: 2 }) })))
  .map(([evidence, beliefs]) => ({ ...evidence, ...beliefs }));
