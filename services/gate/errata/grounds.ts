import { z } from "zod";
import { MAX_ERRATUM_TEXT } from "../../../verifier-js/format/erratum.js";
import { VERDICTS } from "../../../verifier-js/format/statement.js";

const count = z.int().nonnegative();
const words = z.string().min(1).max(MAX_ERRATUM_TEXT);

/** What an erratum is made from. Only the operator's has any text, so the others cannot carry a test's name. */
export const groundsSchema = z.discriminatedUnion("source", [
  z.strictObject({
    source: z.literal("challenge"),
    reason: z.enum(["TEST_FLAKY", "TEST_SEED_DEPENDENT", "SCREENING_NOT_REPRODUCED", "VERDICT_NOT_REPRODUCED"]),
    /** How many tests' outcomes differed. */
    tests: count,
    /** The replay's verdict. */
    replayed: z.enum(VERDICTS).optional(),
    /** How many jobs were frozen for it. */
    frozen: count,
    /** Why the job was not. */
    unfrozen: z.enum(["settled", "too_late"]).optional(),
    /** Whether the task takes no new jobs. */
    withdrawn: z.boolean().optional(),
  }),
  z.strictObject({
    source: z.literal("reviewer"),
    verdict: z.enum(["PASS", "FAIL"]),
    hold: z.enum(["inconclusive", "dispute", "freeze", "untrusted-key"]).nullable(),
    outcome: z.enum(["pay", "refund", "unwind"]),
  }),
  z.strictObject({
    source: z.literal("operator"),
    happened: words,
    why: words,
    changed: words,
    /** Accepts that the words cannot be compared with a task that is erased. */
    unchecked: z.boolean().optional(),
  }),
]);

export type Grounds = z.infer<typeof groundsSchema>;
export type GroundsFrom<Source extends Grounds["source"]> = Extract<Grounds, { source: Source }>;
