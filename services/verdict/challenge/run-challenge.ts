import { randomInt } from "node:crypto";
import { PINNED } from "../../../sandbox/sandbox.js";
import { passed, rows } from "../decide.js";
import type { RunEvidence } from "../evidence.js";
import type { Seal } from "../screening/seal.js";
import type { ChallengeRun, Conditions, Expectation } from "./challenge-run.js";
import { isPinned, type Weighed, weighRuns } from "./weigh-runs.js";

/** A test that fails under every other seed escapes the shuffled run and these once in 32 challenges. */
const HIDDEN_ONLY_RUNS = 4;
/** After a lapse. */
const PINNED_REPEATS = 4;
const SEED_REPEATS = 2;

/** The most that one challenge makes: those above, a pinned and a shuffled run, and the base's. */
export const MAX_CHALLENGE_RUNS = HIDDEN_ONLY_RUNS + SEED_REPEATS + 2 * (PINNED_REPEATS + 2);

export interface Challenge {
  readonly seal: Seal;
  readonly expected: Expectation;
  readonly run: (conditions: Conditions) => Promise<RunEvidence>;
  /** Any hash seed but the pinned one. */
  readonly newSeed?: () => number;
}

const AS_PINNED = { arrangement: "own_order", hashSeed: PINNED.hashSeed } as const;

/**
 * Chooses a challenge's runs: a first look under several conditions, and repeats only of what lapsed. They go one at a
 * time, so that they are not themselves what makes the host busy.
 */
export async function runChallenge(challenge: Challenge): Promise<ChallengeRun[]> {
  const { seal, expected, newSeed = () => randomInt(1, 2 ** 32) } = challenge;
  const { hidden, regression, inProcess } = seal.tests;
  const proven = seal.files.reference !== null;
  const runs: ChallengeRun[] = [];

  async function run(conditions: Conditions): Promise<void> {
    // A run that meets a limit is the dearest, and says nothing.
    const isLike = (one: Conditions): boolean =>
      isPinned(one) || [one, conditions].every(({ arrangement }) => arrangement === "hidden_only");
    const spent = runs.some((one) => one.tree === conditions.tree && isLike(one) && meetsLimit(one));
    if (spent || runs.some(({ ending }) => ending === "sandbox_fault")) return;
    runs.push({ ...conditions, ...(await challenge.run(conditions)) });
  }

  async function repeatWhileInDoubt(tree: Conditions["tree"]): Promise<void> {
    const isOfTree = ({ claim }: Weighed): boolean => claim.endsWith("_stable") === (tree === "control");
    const inDoubt = (): boolean =>
      weighRuns(seal, expected, runs).some((one) => isOfTree(one) && one.lapses > 0 && one.stance !== "contradicts");
    for (let repeats = 0; repeats < PINNED_REPEATS && inDoubt(); repeats++) await run({ tree, ...AS_PINNED });
  }

  async function expectPasses(tree: "control" | "candidate"): Promise<void> {
    await run({ tree, ...AS_PINNED });
    await run({ tree, arrangement: "shuffled", hashSeed: newSeed() });
    for (let more = proven ? HIDDEN_ONLY_RUNS : 0; more > 0; more--) {
      await run({ tree, arrangement: "hidden_only", hashSeed: newSeed() });
    }
    // Was it the seed, or the tests that ran before? The shuffled run is the likelier to be the order's doing.
    const suspects = proven ? runs.filter((one) => !isPinned(one) && fallsShort(one, hidden)).reverse() : [];
    for (const { hashSeed } of suspects.slice(0, SEED_REPEATS)) await run({ tree, arrangement: "own_order", hashSeed });
    await repeatWhileInDoubt(tree);
  }

  async function expectFailure(tree: "base" | "candidate"): Promise<void> {
    await run({ tree, ...AS_PINNED });
    await run({ tree, arrangement: "shuffled", hashSeed: newSeed() });
    await repeatWhileInDoubt(tree);
  }

  const hasControl = proven || regression.length + inProcess.length > 0;
  if (expected === "FAIL") {
    if (hasControl) await run({ tree: "control", ...AS_PINNED });
    await expectFailure("candidate");
  } else if (expected === "PASS") {
    await expectPasses("candidate");
    // A crash, or tests that do not load, are held against the patch only as a FAIL would be.
    if (runs.slice(0, 1).some((first) => fallsShort(first, [...hidden, ...regression, ...inProcess]))) {
      await run({ tree: "candidate", ...AS_PINNED });
      if (!runs.some((one) => isPinned(one) && meetsLimit(one))) await run({ tree: "control", ...AS_PINNED });
    }
  } else {
    if (hasControl) await expectPasses("control");
    await expectFailure("base");
  }
  return runs;
}

const meetsLimit = ({ ending }: RunEvidence): boolean => ending === "time_limit" || ending === "memory_limit";

const fallsShort = (run: RunEvidence, ids: readonly string[]): boolean => !rows(ids, [run]).flat().every(passed);
