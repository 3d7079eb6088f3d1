import { addressOf, recoverKey } from "../../../verifier-js/crypto/secp256k1.js";
import {
  decisionDigest,
  type DecisionFile,
  decisionFileShape,
  decisionOf,
} from "../../../verifier-js/format/decision.js";
import { postDecision } from "../../gate/steps/review-job.js";
import { Refusal } from "../../verdict/diagnostic.js";
import type { JobView } from "../../wire/job.js";
import type { Caller } from "../caller.js";
import { contextOf } from "../context-of.js";
import { catchUp } from "../life/catch-up.js";
import type { Parts } from "../parts.js";
import { keepDecision } from "../records/disputes.js";
import { viewJob } from "../records/view-job.js";
import type { VisibleJob } from "../records/visible-job.js";
import { requireHeld, reviewedJob } from "./reviewed-job.js";

/** Posts a reviewer's signed decision. One that the ledger has already is only kept, since the ledger lacks its words. */
export async function decideHold(parts: Parts, caller: Caller, id: string, decision: DecisionFile): Promise<JobView> {
  const isPosted = (job: VisibleJob): boolean =>
    job.outcome === decision.outcome && job.decision === decisionOf(decision).reason;
  const job = await reviewedJob(parts, caller, id);
  if (!isPosted(job)) requireHeld(job);
  checkDecision(job, decision);

  await keepDecision(parts, decision);
  if (!isPosted(job)) {
    await postDecision(parts.gate, contextOf(caller), decision).catch(async (error: unknown) => {
      // Anyone who has the file can post it, and may have just done so.
      if (!(error instanceof Refusal) || !isPosted(await reviewedJob(parts, caller, id))) throw error;
    });
    await catchUp(parts);
  }
  return viewJob(parts, caller, id);
}

function checkDecision({ id, receipt, terms }: VisibleJob, decision: DecisionFile): void {
  const fault = decisionFileShape.fault(decision, "$");
  if (fault !== undefined) throw new Refusal("DECISION_MALFORMED", `The decision is malformed: ${fault}.`);
  if (decision.job !== id || decision.receipt !== receipt) {
    const message = `The decision is about another ${decision.job === id ? "receipt" : "job"}.`;
    throw new Refusal("DECISION_MISMATCH", message, { hint: "Check that this is the right job and file." });
  }
  // An account proves its wallet with a key, so this reviewer is no contract.
  const digest = decisionDigest(terms, decisionOf(decision));
  const key = recoverKey(Buffer.from(decision.signature, "hex"), Buffer.from(digest, "hex"));
  if (key && addressOf(key) === terms.reviewer) return;
  throw new Refusal("NOT_SIGNED_BY_REVIEWER", `The decision is not signed by the job's reviewer, ${terms.reviewer}.`, {
    hint: "The signature covers the outcome and the reason's exact text. Send both as they were signed.",
    path: "signature",
  });
}
