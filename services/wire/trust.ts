import { z } from "zod";
import { count, digest, instant, outcome, verdict } from "./scalars.js";

const tally = z.object({
  pass: count,
  fail: count,
  inconclusive: count,
  holds: count,
  disputes: count,
  overturns: count,
});

/** How the service has done, counted from its stored records. */
export const trustView = z.object({
  asOf: instant,
  /** The first record's time. Null if there is none. */
  since: instant.nullable(),
  totals: tally,
  /** The last 90 days, in UTC and oldest first, leaving out those on which nothing happened. */
  days: z.array(tally.extend({ day: z.iso.date() })),
  secondCheck: z.array(z.object({ channel: z.string(), agree: count, disagree: count, unsure: count })),
  /** Each PASS or FAIL that a reviewer overturned, newest first. */
  wrongVerdicts: z.array(z.object({ job: digest, receipt: digest, verdict, outcome, at: instant })),
});
export type TrustView = z.infer<typeof trustView>;
