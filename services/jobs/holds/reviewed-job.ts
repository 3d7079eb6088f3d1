import { Refusal } from "../../verdict/diagnostic.js";
import { currentJob } from "../actions/ledger-calls.js";
import type { Caller } from "../caller.js";
import type { Follower } from "../life/catch-up.js";
import type { VisibleJob } from "../records/visible-job.js";

/** A job that names the caller as its reviewer, as the ledger has it now. */
export async function reviewedJob(parts: Follower, caller: Caller, id: string): Promise<VisibleJob> {
  const job = await currentJob(parts, caller, id);
  if (job.standing === "reviewer") return job;
  const hint = "Use the account whose wallet the job's terms name as reviewer.";
  throw new Refusal("HOLD_NOT_FOUND", "You are not this job's reviewer.", { hint });
}

export function requireHeld({ state }: VisibleJob): void {
  if (state === "held") return;
  const hint = "A reviewer can read and decide a job only while it is held.";
  throw new Refusal("WRONG_STATE", `The job is ${state}, not held.`, { hint });
}
