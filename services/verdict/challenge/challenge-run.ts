import type { RunEvidence } from "../evidence.js";

/** `hidden_only` leaves the other tests out, which makes it a cheap way to try one more seed. */
export const ARRANGEMENTS = ["own_order", "shuffled", "hidden_only"] as const;

/** `control` is the reference, or for an unproven task the base without the hidden tests. */
export const TREES = ["control", "base", "candidate"] as const;

export interface Conditions {
  readonly tree: (typeof TREES)[number];
  readonly arrangement: (typeof ARRANGEMENTS)[number];
  /** It also decides the order of a shuffled run. */
  readonly hashSeed: number;
}

/** One run of a challenge. */
export interface ChallengeRun extends Conditions, RunEvidence {}

/** What a challenge tries to refute: a task's screening, or a job's verdict. */
export type Expectation = "screening" | "PASS" | "FAIL";

/**
 * - `flaky`: it lapsed twice, at least once under the pinned conditions.
 * - `seed_dependent`: a hidden test failed twice, at least once in the tests' own order, and only under other seeds.
 * - `lapsed_once`: it lapsed under the pinned conditions, and never again.
 * - `needs_pinning`: it is steady under the pinned conditions, and not under all others.
 */
export const FINDINGS = ["flaky", "seed_dependent", "lapsed_once", "needs_pinning"] as const;
export type Finding = (typeof FINDINGS)[number];

/** Why a challenge ends in a contradiction. */
export const CAUSES = [
  "TEST_FLAKY",
  "TEST_SEED_DEPENDENT",
  "SCREENING_NOT_REPRODUCED",
  "VERDICT_NOT_REPRODUCED",
] as const;
export type Cause = (typeof CAUSES)[number];

/** Why it ends with nothing learned. None of these counts against a belief. */
export const OBSTACLES = [
  "SANDBOX_FAULT",
  "ENVIRONMENT_UNAVAILABLE",
  "RUNS_UNTELLING",
  "TASK_ERASED",
  "NO_WORKER",
  "DENIED",
  "ABANDONED",
] as const;
export type Obstacle = (typeof OBSTACLES)[number];
