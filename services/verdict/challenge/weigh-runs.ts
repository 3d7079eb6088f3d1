// The rules from a challenge's runs to what they say of each belief. The worker and the gate both apply them.
import { PINNED } from "../../../sandbox/sandbox.js";
import type { Stance, TaskClaim } from "../beliefs/belief.js";
import { decide, passed, rows } from "../decide.js";
import type { TestEvidence } from "../evidence.js";
import type { Seal } from "../screening/seal.js";
import type { ChallengeRun, Conditions, Expectation, Finding } from "./challenge-run.js";

export interface Weighed extends TaskClaim {
  readonly stance: Stance;
  readonly finding: Finding | null;
  /** How many runs had something to say of it, and in how many it did not hold. */
  readonly runs: number;
  readonly lapses: number;
  /** A seed under which it did not hold. */
  readonly hashSeed: number | null;
}

type Result = Omit<Weighed, keyof TaskClaim>;
export type Sealed = Pick<Seal, "tests" | "limits" | "files">;

/** One run's word on one belief. */
interface Word extends Conditions {
  readonly holds: boolean;
}

const STANCE_OF: Readonly<Record<Finding, Stance>> = {
  flaky: "contradicts",
  seed_dependent: "contradicts",
  lapsed_once: "wavers",
  needs_pinning: "agrees",
};
const WORST_FIRST = Object.keys(STANCE_OF);

export const isPinned = ({ arrangement, hashSeed }: Conditions): boolean =>
  arrangement === "own_order" && hashSeed === PINNED.hashSeed;

/** A belief on which the runs are silent is left out. */
export function weighRuns(seal: Sealed, expected: Expectation, runs: readonly ChallengeRun[]): Weighed[] {
  const on = (tree: Conditions["tree"]): ChallengeRun[] => runs.filter((run) => run.tree === tree);
  const { hidden, regression, inProcess } = seal.tests;
  const [proven, all] = [seal.files.reference !== null, [...hidden, ...regression, ...inProcess]];
  const said = (about: TaskClaim, result: Result | undefined): Weighed[] => (result ? [{ ...about, ...result }] : []);

  const tests = proven ? all : all.slice(hidden.length);
  // As for a FAIL, a failure shows nothing unless known-good code passes on the same host.
  const isFit = tests.length === 0 || on("control").some((run) => rows(tests, [run]).flat().every(passed));
  const controlled = (result: Result | undefined): Result | undefined =>
    isFit || result?.stance === "contradicts" ? result : undefined;

  if (expected === "FAIL") {
    return said({ claim: "verdict_reproduces" }, controlled(keepsFailing(seal, all, on("candidate"))));
  }
  if (expected === "PASS") {
    const result = brokenSince(seal, runs) ?? worstOf(keepPassing(seal, all, on("candidate")));
    return said({ claim: "verdict_reproduces" }, result);
  }
  const results = keepPassing(seal, tests, on("control"));
  const isOwn = (at: number): boolean => (proven && at < hidden.length) || Boolean(results[at]?.finding);
  return [
    ...said({ claim: proven ? "tests_catch_bug" : "base_fails" }, controlled(keepsFailing(seal, hidden, on("base")))),
    ...said({ claim: "tests_stable" }, worstOf(results.filter((_, at) => !isOwn(at)))),
    ...tests.flatMap((test, at) => (isOwn(at) ? said({ claim: "test_stable", test }, results[at]) : [])),
  ];
}

/** The reference needed under a third of the limit at screening. Past half, a failure may be the busy host's. */
const isCalm = ({ limits }: Sealed, run: ChallengeRun): boolean =>
  run.ending === "completed" && run.milliseconds * 2 <= limits.seconds * 1000;

/** For each test. One that did not load, or that the judge declined, may only have met another host or bridge. */
function keepPassing(seal: Sealed, ids: readonly string[], runs: readonly ChallengeRun[]): (Result | undefined)[] {
  const hidden = new Set(seal.tests.hidden);
  const word = (run: ChallengeRun, test: TestEvidence | undefined): Word[] =>
    passed(test) || (test && !test.declined && isCalm(seal, run)) ? [{ ...run, holds: passed(test) }] : [];
  return rows(ids, runs).map((row, at) =>
    resultOf(
      runs.flatMap((run, index) => word(run, row[index])),
      hidden.has(ids[at] ?? ""),
    ),
  );
}

/** It holds in a run in which any of the tests fails. A run that met a limit, or was the judge's doing, is silent. */
function keepsFailing(seal: Sealed, ids: readonly string[], runs: readonly ChallengeRun[]): Result | undefined {
  const words = runs.flatMap((run): Word[] => {
    const tests = rows(ids, [run]).flat();
    if (run.ending !== "completed") return run.ending === "crashed" ? [{ ...run, holds: true }] : [];
    if (tests.every((test) => passed(test) && !test?.doubted)) return [{ ...run, holds: false }];
    return tests.some((test) => !passed(test) && !test?.declined) ? [{ ...run, holds: true }] : [];
  });
  return resultOf(words, false);
}

/** A patch that now crashes, or whose tests no longer load, where the control shows that the host is fit. */
function brokenSince(seal: Sealed, all: readonly ChallengeRun[]): Result | undefined {
  const runs = all.filter((run) => run.tree === "candidate" && isPinned(run));
  const control = all.find((run) => run.tree === "control" && isCalm(seal, run)) ?? null;
  const given = { format: 1, screening: "proven", requiredRuns: 2, limitMilliseconds: 0 } as const;
  if (!runs.every((run) => run.ending === "crashed" || isCalm(seal, run))) return undefined;
  if (decide({ ...given, tests: seal.tests, runs, control }).verdict !== "FAIL") return undefined;
  return { stance: "contradicts", finding: "flaky", runs: runs.length, lapses: runs.length, hashSeed: PINNED.hashSeed };
}

/** Verdicts are given under the pinned conditions, so without a word from such a run there is no result. */
function resultOf(words: readonly Word[], underAnySeed: boolean): Result | undefined {
  if (!words.some(isPinned)) return undefined;
  const lapses = words.filter(({ holds }) => !holds);
  const pinned = lapses.find(isPinned);
  const reseeded = underAnySeed ? lapses.find(({ arrangement }) => arrangement === "own_order") : undefined;
  let finding: Finding | null = lapses.length > 0 ? "needs_pinning" : null;
  if (pinned) finding = lapses.length > 1 ? "flaky" : "lapsed_once";
  else if (reseeded && lapses.length > 1) finding = "seed_dependent";
  const hashSeed = (pinned ?? reseeded ?? lapses[0])?.hashSeed ?? null;
  return {
    stance: finding ? STANCE_OF[finding] : "agrees",
    finding,
    runs: words.length,
    lapses: lapses.length,
    hashSeed,
  };
}

/** For a belief that spans tests. It takes one of them to contradict it, and all of them to agree. */
function worstOf(results: readonly (Result | undefined)[]): Result | undefined {
  const found = WORST_FIRST.map((finding) => results.find((result) => result?.finding === finding)).find(Boolean);
  if (found?.stance === "contradicts") return found;
  return results.includes(undefined) ? undefined : (found ?? results[0]);
}
