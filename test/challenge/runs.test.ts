// Which runs a challenge makes, and what it makes of them.
import fc from "fast-check";
import { expect, test } from "vitest";
import type { Expectation } from "../../services/verdict/challenge/challenge-run.js";
import { conclude } from "../../services/verdict/challenge/conclude.js";
import { MAX_CHALLENGE_RUNS, runChallenge } from "../../services/verdict/challenge/run-challenge.js";
import { isPinned } from "../../services/verdict/challenge/weigh-runs.js";
import { SEAL } from "../../vectors/generator/task.js";
import { type Behaviour, failing, HIDDEN, OTHER, type Quirks, runsOf, TESTS } from "./behaviour.js";

async function challenge(expected: Expectation, behaviour: Behaviour, proven = true) {
  const files = { ...SEAL.files, reference: proven ? "0".repeat(64) : null };
  const seal = { ...SEAL, files, tests: TESTS, limits: { seconds: 10, memoryMb: 100 } };
  const runs = await runChallenge({ seal, expected, run: runsOf(behaviour) });
  const { result, reason, weighed } = conclude(seal, expected, runs);
  const findings = weighed.flatMap(({ claim, test, finding }) => (finding ? `${test ?? claim} ${finding}` : []));
  return { runs, result, weighed, summary: [reason ?? result, ...findings].join(", ") };
}

const on =
  (tree: string, behaviour: Behaviour): Behaviour =>
  (run, nth) =>
    run.tree === tree && behaviour(run, nth);
const NOT_LOADED: Quirks = { tests: Object.fromEntries([HIDDEN, ...TESTS.regression].map((id) => [id, null])) };

test.each<[string, Behaviour, string]>([
  ["all is as it was", () => false, "confirmed"],
  [
    "a hidden test fails now and then",
    on("control", (_, n) => n % 3 === 2 && failing(HIDDEN)),
    `TEST_FLAKY, ${HIDDEN} flaky`,
  ],
  ["a repo test always fails now", on("control", () => failing(OTHER)), `TEST_FLAKY, ${OTHER} flaky`],
  ["a test is skipped now", on("control", () => failing(OTHER, { outcome: "skipped" })), `TEST_FLAKY, ${OTHER} flaky`],
  ["a test fails once", on("control", (_, n) => n === 0 && failing(OTHER)), `confirmed, ${OTHER} lapsed_once`],
  [
    "a hidden test needs the seed",
    (run) => run.hashSeed > 0 && failing(HIDDEN),
    `TEST_SEED_DEPENDENT, ${HIDDEN} seed_dependent`,
  ],
  [
    "a repo test needs the seed",
    on("control", (run) => run.hashSeed > 0 && failing(OTHER)),
    `confirmed, ${OTHER} needs_pinning`,
  ],
  [
    "a hidden test needs the order",
    (run) => run.arrangement !== "own_order" && failing(HIDDEN),
    `confirmed, ${HIDDEN} needs_pinning`,
  ],
  [
    "the base passes now and then",
    on("base", (_, n) => n % 2 === 0 && {}),
    "SCREENING_NOT_REPRODUCED, tests_catch_bug flaky",
  ],
  [
    "the bug shows only under the pinned seed",
    (run) => run.hashSeed > 0 && {},
    "confirmed, tests_catch_bug needs_pinning",
  ],
  ["the bug is a hang", on("base", () => ({ ...failing(HIDDEN), ending: "time_limit" })), "confirmed"],
  [
    "the sandbox breaks after two failures",
    (_, n) => (n < 2 ? failing(HIDDEN) : { ending: "sandbox_fault" }),
    "SANDBOX_FAULT",
  ],
  ["every run times out", () => ({ ...NOT_LOADED, ending: "time_limit" }), "RUNS_UNTELLING"],
  ["nothing loads", () => NOT_LOADED, "RUNS_UNTELLING"],
  ["a test fails on a busy host", on("control", () => ({ ...failing(HIDDEN), milliseconds: 5001 })), "confirmed"],
  ["the judge declines", on("control", () => failing(HIDDEN, { declined: true })), "confirmed"],
])("screening again, when %s", async (_, behaviour, summary) => {
  expect((await challenge("screening", behaviour)).summary).toBe(summary);
});

const REFUTED = "VERDICT_NOT_REPRODUCED, verdict_reproduces";

test.each<[Expectation, string, Behaviour, string]>([
  ["PASS", "passes again", () => false, "confirmed"],
  ["PASS", "fails now", on("candidate", () => failing(OTHER)), `${REFUTED} flaky`],
  [
    "PASS",
    "is right only under the pinned seed",
    (run) => run.hashSeed > 0 && failing(HIDDEN),
    `${REFUTED} seed_dependent`,
  ],
  [
    "PASS",
    "has tests that need their order",
    (run) => !isPinned(run) && failing(OTHER),
    "confirmed, verdict_reproduces needs_pinning",
  ],
  ["PASS", "crashes now", on("candidate", () => ({ ...NOT_LOADED, ending: "crashed" })), `${REFUTED} flaky`],
  ["PASS", "crashes, as does the control", () => ({ ...NOT_LOADED, ending: "crashed" }), "RUNS_UNTELLING"],
  ["PASS", "times out", on("candidate", () => ({ ...failing(HIDDEN), ending: "time_limit" })), "RUNS_UNTELLING"],
  [
    "PASS",
    "fails on a busy host",
    on("candidate", () => ({ ...failing(HIDDEN), milliseconds: 5001 })),
    "RUNS_UNTELLING",
  ],
  ["FAIL", "fails again", on("candidate", () => failing(HIDDEN)), "confirmed"],
  ["FAIL", "passes now", () => false, `${REFUTED} flaky`],
  [
    "FAIL",
    "passes under other seeds",
    on("candidate", (run) => isPinned(run) && failing(HIDDEN)),
    "confirmed, verdict_reproduces needs_pinning",
  ],
  ["FAIL", "fails, as does the control", () => failing(HIDDEN), "RUNS_UNTELLING"],
  [
    "FAIL",
    "passes only on its own word",
    on("candidate", () => ({ tests: { [HIDDEN]: { doubted: true } } })),
    "RUNS_UNTELLING",
  ],
])("replaying a %s that %s", async (expected, _, behaviour, summary) => {
  expect((await challenge(expected, behaviour)).summary).toBe(summary);
});

test("a first look varies the order and the seed, and nothing is repeated without a lapse", async () => {
  const { runs } = await challenge("screening", () => false);
  expect(runs.filter(isPinned).map(({ tree }) => tree)).toEqual(["control", "base"]);
  expect(runs.filter(({ arrangement }) => arrangement === "shuffled")).toHaveLength(2);
  expect(new Set(runs.map(({ hashSeed }) => hashSeed)).size).toBe(7);
});

test("a test that could not be heard gains no confidence, and nor does the belief that it catches the bug", async () => {
  const { weighed } = await challenge(
    "screening",
    on("control", () => failing(HIDDEN, { declined: true })),
  );
  expect(weighed.map(({ claim }) => claim)).toEqual(["tests_stable"]);
});

test("nothing measures that an unproven task's tests are right", async () => {
  const { weighed } = await challenge(
    "screening",
    on("control", () => ({ tests: { [HIDDEN]: null } })),
    false,
  );
  expect(weighed.map(({ claim, stance }) => `${claim} ${stance}`)).toEqual([
    "base_fails agrees",
    "tests_stable agrees",
  ]);
});

test("whatever the runs do, they are bounded, and a limit, a fault or a busy host never contradicts a pass", async () => {
  const excused: Quirks[] = [
    ...(["time_limit", "memory_limit", "sandbox_fault"] as const).map((ending) => ({ ...failing(HIDDEN), ending })),
    { ...failing(HIDDEN), milliseconds: 6000 },
    failing(OTHER, { declined: true }),
  ];
  const script = (...quirks: Quirks[]) =>
    fc.array(fc.constantFrom({}, {}, ...quirks), { minLength: 30, maxLength: 30 });
  const expectations = fc.constantFrom("screening", "PASS", "FAIL");
  const anything = script(failing(HIDDEN), failing(OTHER), NOT_LOADED, { ending: "crashed" });
  const property = fc.asyncProperty(expectations, anything, script(...excused), async (expected, any, harmless) => {
    expect((await challenge(expected, (_, n) => any[n]!)).runs.length).toBeLessThanOrEqual(MAX_CHALLENGE_RUNS);
    if (expected === "FAIL") return;
    expect((await challenge(expected, (run, n) => run.tree !== "base" && harmless[n]!)).result).not.toBe(
      "contradicted",
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
