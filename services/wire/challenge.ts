import { z } from "zod";
import { count, digest, instant, uuid } from "./scalars.js";

/** A task's id on the service, or its digest. */
export const taskName = z.union([uuid, digest]);

export const newPass = z
  .strictObject({
    /** Seconds of workers' time. By default the service's own setting. */
    budget: z
      .int()
      .min(1)
      .max(7 * 86_400)
      .optional(),
    /** Only this task and its verdicts. */
    task: taskName.optional(),
    /** Only this job's task and verdict. */
    job: digest.optional(),
  })
  .refine(({ task, job }) => task === undefined || job === undefined, "Expected a task or a job, not both");
export type NewPass = z.infer<typeof newPass>;

export const passSummary = z.object({
  id: uuid,
  /** Null for a scheduled pass. */
  askedBy: z.string().nullable(),
  startedAt: instant,
  endedAt: instant.nullable(),
  /** Both in seconds of workers' time. */
  budget: count,
  spent: z.number().nonnegative(),
  confirmed: count,
  contradicted: count,
  unsure: count,
  /** Once it has ended: how many challenges the budget had no room for. */
  leftOver: count.nullable(),
});
export type PassSummary = z.infer<typeof passSummary>;

const challenge = z.object({
  task: z.string(),
  digest,
  title: z.string(),
  /** Null if it is the task that is screened again. */
  job: digest.nullable(),
  expected: z.enum(["screening", "PASS", "FAIL"]),
  /** Null while it is open. */
  result: z.enum(["confirmed", "contradicted", "unsure"]).nullable(),
  reason: z.string().nullable(),
  /** `needPinning` are among those that `agreed`. */
  beliefs: z.object({ agreed: count, needPinning: count, wavered: count, contradicted: count }),
  /** For each job that rested on what was contradicted, or else once for the task. The nulls are yet to be done. */
  corrections: z.array(
    z.object({
      job: digest.nullable(),
      outcome: z.enum(["frozen", "settled", "too_late", "no_verdict"]).nullable(),
      erratum: z.string().nullable(),
    }),
  ),
});

/** With its first 1,000 challenges, the contradicted ones first. */
export const passView = passSummary.extend({ challenges: z.array(challenge) });
export type PassView = z.infer<typeof passView>;
