import { z } from "zod";
import { count, diagnostic, digest, instant, uuid } from "./scalars.js";

export const testSets = z.object({
  hidden: z.array(z.string()),
  regression: z.array(z.string()),
  inProcess: z.array(z.string()),
});

export const limits = z.object({ seconds: z.number(), memoryMb: z.number() });

/** What screening found of the tests, in counts that anyone may see. */
export const fairness = z.object({
  /** How the tests fared against wrong fixes that screening derived. Null if that was not measured. */
  strength: z.object({ tried: count, caught: count, undecided: count }).nullable(),
  warnings: count,
});

export const taskSummary = z.object({
  id: uuid,
  title: z.string(),
  state: z.enum(["screening", "admitted", "not_admitted", "erased"]),
  /** The sealed task's digest, which terms and receipts name. Null until it is screened. */
  digest: digest.nullable(),
  /** Whether a reference showed that the hidden tests can pass. */
  proven: z.boolean(),
  ...fairness.shape,
  approvedAt: instant.nullable(),
  createdAt: instant,
});
export type TaskSummary = z.infer<typeof taskSummary>;

/** Only its owner gets this: the screening names hidden tests. */
export const taskView = taskSummary.extend({
  screening: z
    .object({
      ...{ diagnostics: z.array(diagnostic), tests: testSets, limits, runs: count },
      /** Absent if it was not measured. */
      strength: z.object({ tried: count, caught: count, undecided: count, seconds: count }).exactOptional(),
      /** Derived fixes that pass every test. Those with `evidence` are known to be wrong. */
      survivors: z
        .array(
          z.object({ change: z.string(), evidence: z.string().exactOptional(), patch: z.string().exactOptional() }),
        )
        .exactOptional(),
    })
    .nullable(),
});
export type TaskView = z.infer<typeof taskView>;
