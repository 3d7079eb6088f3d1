import { EscrowRefusal } from "../../escrow/refusals.js";
import { Denial } from "../../gate/denial.js";
import { checkClaim } from "../../gate/steps/open-job.js";
import type { JobState } from "../../wire/job.js";
import { walletOf } from "../accounts/wallet-of.js";
import type { Caller } from "../caller.js";
import { contextOf } from "../context-of.js";
import { requireOffered } from "../fleet/offered-isolation.js";
import type { Follower } from "../life/catch-up.js";
import { record } from "../life/run-progress.js";
import type { Parts } from "../parts.js";
import { keepStatement } from "../records/disputes.js";
import { proofOfInvitation } from "../records/invitations.js";
import { submissionsLeft } from "../records/submissions-left.js";
import type { VisibleJob } from "../records/visible-job.js";
import { explainUsedUp } from "./explain-used-up.js";
import { callFor, currentJob } from "./ledger-calls.js";

// Each does nothing if the call has taken effect, and refuses what the ledger plainly would, so that nobody on a chain
// is told to send a transaction that must fail. The ledger has the last word.

export async function fundJob(parts: Follower, caller: Caller, id: string, label: string | undefined): Promise<void> {
  const job = await currentJob(parts, caller, id);
  const { terms, signature } = job;
  if (job.standing !== "client") throw new EscrowRefusal("WRONG_CALLER", job.client);
  if (job.key !== null) return;
  if (job.now >= terms.fundBy) throw new EscrowRefusal("TOO_LATE", terms.fundBy);
  // The workers may have gone since the terms were signed.
  await requireOffered(parts.db, terms.isolation, {});
  await callFor(parts, caller, id, { type: "fund", terms, signature, label });
}

export async function cancelJob(parts: Follower, caller: Caller, id: string): Promise<void> {
  const job = await currentJob(parts, caller, id);
  if (job.standing !== "client") throw new EscrowRefusal("WRONG_CALLER", job.client);
  if (job.state === "settled" && job.agent === null) return;
  if (job.key === null) {
    // The ledger has never heard of it. If it was funded meanwhile, this changes nothing and the call goes there.
    await record(parts, id, { type: "lapsed" });
    if ((await currentJob(parts, caller, id)).key !== null) await cancelJob(parts, caller, id);
    return;
  }
  requireWindow(job, "open");
  await callFor(parts, caller, id, { type: "cancel", job: job.terms });
}

export async function claimJob(parts: Follower & Pick<Parts, "gate">, caller: Caller, id: string): Promise<void> {
  const job = await currentJob(parts, caller, id);
  const agent = walletOf(caller);
  if (job.standing === "agent") return;
  requireWindow(job, "open");
  if (job.keyRevoked) throw new EscrowRefusal("KEY_REVOKED", job.key ?? "");
  if (job.standing !== "contender")
    throw new EscrowRefusal(agent === job.client ? "AGENT_IS_CLIENT" : "REVIEWER_IS_PARTY");
  await checkClaim(parts.gate, contextOf(caller), id).catch(explainUsedUp);
  // The gate knows of uploads, but not of the claims that are still to bring theirs.
  if ((await submissionsLeft(parts.db, job, { agent, actor: caller.name })) === 0) {
    const message = "Your claims on this task's other jobs take all the submissions that you have left.";
    throw new Denial("SUBMISSIONS_USED", message, "Do not claim this one too, or one of them loses its deposit.");
  }
  const proof = job.public ? [] : await proofOfInvitation(parts.db, id, agent);
  await callFor(parts, caller, id, { type: "claim", job: job.terms, proof });
}

/** The statement is kept first, so the reviewer has it whichever way the transaction is sent. It is final once disputed. */
export async function disputeJob(
  parts: Follower & Pick<Parts, "tasks">,
  caller: Caller,
  id: string,
  statement: string | undefined,
): Promise<void> {
  const job = await currentJob(parts, caller, id);
  if (!job.disputed) requireWindow(job, "judged");
  const loser = job.verdict === "PASS" ? "client" : "agent";
  if (job.standing !== loser) throw new EscrowRefusal("WRONG_CALLER", `the job's ${loser}`);
  if (statement?.trim() && job.state !== "settled") await keepStatement(parts, job, statement, !job.disputed);
  if (!job.disputed) await callFor(parts, caller, id, { type: "dispute", job: job.terms });
}

function requireWindow({ state, deadline, now }: VisibleJob, needed: JobState): void {
  if (state !== needed) throw new EscrowRefusal("WRONG_STATE", state);
  if (deadline !== null && now >= deadline) throw new EscrowRefusal("TOO_LATE", deadline);
}
