import type { Job } from "../../escrow/job.js";

const GRACE_SECONDS = 600;

/** How long a committed patch may take to arrive. Half of a short verdict window is left for posting the FAIL. */
export function gracePeriod({ terms }: Pick<Job, "terms">): number {
  return Math.min(GRACE_SECONDS, Math.ceil(terms.verdictWindow / 2));
}

/** Zero in any other state, in which the escrow no longer says. */
export function submittedAt({ state, deadline, terms }: Job): number {
  return state === "submitted" && deadline !== null ? deadline - terms.verdictWindow : 0;
}
