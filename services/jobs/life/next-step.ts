import type { Terms } from "../../../verifier-js/format/terms.js";
import { gracePeriod } from "../../gate/facts/grace-period.js";
import type { Life } from "./life.js";

/**
 * - `lapse`: the terms can no longer be funded.
 * - `judge`: issue the receipt, and post its verdict.
 * - `abandon`: give up on the runs, so that the receipt holds the job.
 * - `freeze`: send a verdict that the gate never signed to the reviewer.
 * - `settle`: carry out the verdict, or time the state out.
 */
export type Step = "lapse" | "judge" | "abandon" | "freeze" | "settle";

type Job = Life & { readonly terms: Terms };
type Timetable = readonly (readonly [from: number, step: Step | undefined])[];

const AT_ONCE = 0;
const MOST_MARGIN_SECONDS = 3600;

/**
 * What the service does with a job at this time of the ledger's, if anything, and when that next changes.
 * A missing patch has its whole grace period after `graceFrom`, as well as after its commitment.
 */
export function nextStep(job: Job, now: number, graceFrom = 0): { step: Step | undefined; until: number | undefined } {
  const rows = timetable(job, graceFrom);
  return { step: rows.findLast(([from]) => from <= now)?.[1], until: rows.find(([from]) => from > now)?.[0] };
}

function timetable(job: Job, graceFrom: number): Timetable {
  const { state, stage, deadline, terms } = job;
  if (deadline === null) return [];
  if (state === "unfunded") return [[deadline, "lapse"]];
  const end = [deadline, "settle"] as const;

  if (stage === "awaiting_patch") {
    const graceEnds = Math.max(deadline - terms.verdictWindow, graceFrom) + gracePeriod(job);
    return graceEnds < deadline ? [[graceEnds, "judge"], end] : [end];
  }
  if (stage === "signing") return [[AT_ONCE, "judge"], end];
  // The rest of the window is left for signing the hold, and getting it onto the ledger.
  const margin = Math.min(MOST_MARGIN_SECONDS, Math.ceil(terms.verdictWindow / 4));
  if (stage !== null) return [[deadline - margin, "abandon"], end];

  if (state === "judged" && job.finding === null) {
    // The gate pays out on no verdict but its own. Once the key is revoked, the time-out holds the job instead.
    return [[AT_ONCE, "freeze"], job.keyRevoked ? end : [deadline, undefined]];
  }
  return [end];
}
