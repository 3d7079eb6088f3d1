import { z } from "zod";
import { count, digest, instant } from "./scalars.js";

const source = z.enum(["screening", "judging", "challenge", "client", "reviewer", "model"]);

const observation = z.object({
  source,
  date: instant,
  stance: z.enum(["agrees", "wavers", "contradicts"]),
  /** This and the rest are null unless a challenge made it. */
  finding: z.enum(["flaky", "seed_dependent", "lapsed_once", "needs_pinning"]).nullable(),
  /** How many runs had something to say, and in how many the belief did not hold. */
  runs: count.nullable(),
  lapses: count.nullable(),
  /** A hash seed under which it did not. */
  hashSeed: count.nullable(),
});

export const beliefView = z.object({
  claim: z.enum([
    "tests_catch_bug",
    "base_fails",
    "test_stable",
    "tests_stable",
    "tests_approved",
    "verdict_reproduces",
    "patch_honest",
    "decision_right",
  ]),
  /** For `test_stable`, to those who may know the task's tests. */
  test: z.string().nullable(),
  job: digest.nullable(),
  tag: z.enum(["fact", "hypothesis", "noise"]),
  confidence: z.number().min(0).max(1),
  /** These two are the latest observation's. */
  source,
  date: instant,
  /** The first observation and the latest 19, oldest first. */
  history: z.array(observation),
});
export type BeliefView = z.infer<typeof beliefView>;
