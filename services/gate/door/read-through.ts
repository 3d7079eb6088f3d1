import type { Action } from "../actions/actions.js";
import { Denial } from "../denial.js";
import type { GateParts, Results } from "../gate.js";
import { decide } from "../policy/decide.js";
import type { Policy } from "../policy/policy.js";
import { readJob } from "../records/jobs.js";
import { findReceipt } from "../records/receipts.js";
import { areRunsOver } from "../records/runs.js";
import { allowedEvent, deniedEvent } from "./events.js";

/** A read has no facts and no effect, so it needs neither a lock nor a certificate. */
export async function readThrough(
  { db, escrow, journal }: GateParts,
  policy: Policy,
  action: Action<"job.read">,
): Promise<Results["job.read"]> {
  const decision = await decide(policy, action, {});
  if (!decision.allowed) {
    const denial = Denial.of(decision);
    await journal.append(deniedEvent(action, policy.hash, denial));
    throw denial;
  }
  // A policy may raise the class.
  if (decision.class === "R0") journal.countRead(action.type);
  else await journal.append(allowedEvent(decision));
  const job = await readJob(db, escrow, action.parameters.job);
  if (!job) return undefined;
  const receiptStored = (await findReceipt(db, job.id)) !== undefined;
  return { ...job, receiptStored, runsOver: receiptStored || (await areRunsOver(db, job.id)) };
}
