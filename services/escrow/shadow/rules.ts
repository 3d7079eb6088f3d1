import { hexToBytes } from "@noble/hashes/utils.js";
import { addressOf, recoverKey } from "../../../verifier-js/crypto/secp256k1.js";
import { decisionDigest, type Outcome } from "../../../verifier-js/format/decision.js";
import { freezeDigest } from "../../../verifier-js/format/freeze.js";
import { verdictDigest } from "../../../verifier-js/format/settlement.js";
import { jobId } from "../../../verifier-js/format/terms.js";
import type { Call, JobCall } from "../calls.js";
import type { Change } from "../events.js";
import { isInvited } from "../invitations.js";
import { type Hold, type Job, type State, ZERO_ADDRESS } from "../job.js";
import { EscrowRefusal, type RefusalCode } from "../refusals.js";
import { loserOf, outcomeOfTimeOut, outcomeOfVerdict, type Stake, stakesOf } from "./money.js";

/** All that one call can depend on. */
export interface Situation {
  readonly now: number;
  readonly caller: string;
  readonly token: string;
  readonly keyAdmin: string;
  readonly settlementKey: string;
  readonly revoked: readonly string[];
  /** The job that the call names, if it has been funded. */
  readonly job: Job | undefined;
  /** The credit of the account that the call names. */
  readonly credit: bigint;
}

export interface Effect {
  readonly changes: readonly Change[];
  readonly job?: Job;
  /** Where the money went, if the job was settled. */
  readonly stakes?: readonly Stake[];
}

/** The contract's rules, checked in the contract's order, so that a call which breaks two is refused for the same one. */
export function applyCall(at: Situation, call: Call): Effect {
  switch (call.type) {
    case "fund":
      return fund(at, call);
    case "withdraw":
      demand(at.credit > 0n, "NOTHING_TO_WITHDRAW");
      return { changes: [{ type: "withdrawn", account: call.account, amount: `${at.credit}` }] };
    case "rotateKey":
    case "revokeKey":
      demand(at.caller === at.keyAdmin, "NOT_KEY_ADMIN");
      demand(call.type === "revokeKey" || call.key !== ZERO_ADDRESS, "ZERO_ADDRESS");
      demandUnrevoked(at, call.key);
      return { changes: [{ type: call.type === "rotateKey" ? "keyRotated" : "keyRevoked", key: call.key }] };
    default:
      if (!at.job) throw new EscrowRefusal("JOB_NOT_FOUND");
      return call.type === "settle" ? timeOut(at, at.job) : act(at, at.job, call);
  }
}

function fund(at: Situation, { terms, signature }: Extract<Call, { type: "fund" }>): Effect {
  demand(!at.job, "WRONG_STATE", at.job?.state);
  demand(at.now < terms.fundBy, "TOO_LATE", terms.fundBy);
  demand(at.caller === terms.client, "WRONG_CALLER", terms.client);
  demand(terms.token === at.token, "WRONG_TOKEN");
  demand(terms.reviewer !== ZERO_ADDRESS, "ZERO_ADDRESS");
  demand(terms.reviewer !== terms.client, "REVIEWER_IS_PARTY");
  demand(BigInt(terms.bounty) > 0n, "ZERO_BOUNTY");
  demand(BigInt(terms.bond) <= BigInt(terms.bounty), "BOND_ABOVE_BOUNTY");
  const id = jobId(terms);
  const key = serviceKey(at, id, signature);
  const deadline = at.now + terms.claimWindow;
  const blank = { agent: null, patch: null, verdict: null, receipt: null, hold: null, disputed: false, outcome: null };
  return {
    job: { id, terms, key, state: "open", deadline, ...blank },
    changes: [{ type: "funded", job: id, terms, key, deadline }],
  };
}

const NEEDS = {
  cancel: "open",
  claim: "open",
  submit: "claimed",
  postVerdict: "submitted",
  dispute: "judged",
  freeze: "judged",
  decide: "held",
} as const satisfies Record<string, State>;

function act(at: Situation, job: Job, call: Exclude<JobCall, { type: "settle" }>): Effect {
  const { id, terms } = job;
  const { caller, now } = at;
  const needed = call.type === "freeze" && job.hold === "dispute" ? "held" : NEEDS[call.type];
  demand(job.state === needed, "WRONG_STATE", job.state);
  demand(now < (job.deadline ?? 0), "TOO_LATE", job.deadline ?? 0);
  const signed = { job: id, patch: job.patch ?? "", payee: job.agent ?? "", receipt: job.receipt ?? "" };

  switch (call.type) {
    case "cancel":
      demand(caller === terms.client, "WRONG_CALLER", terms.client);
      return settle(job, "unwind", false, { type: "cancelled", job: id });
    case "claim": {
      demand(caller !== terms.client, "AGENT_IS_CLIENT");
      demand(caller !== terms.reviewer, "REVIEWER_IS_PARTY");
      demand(isInvited(terms.invited, caller, call.proof ?? []), "NOT_INVITED");
      demandUnrevoked(at, job.key);
      const change = { agent: caller, deadline: now + terms.submitWindow };
      return { job: { ...job, ...change, state: "claimed" }, changes: [{ type: "claimed", job: id, ...change }] };
    }
    case "submit": {
      demand(caller === job.agent, "WRONG_CALLER", signed.payee);
      demand(/[^0]/.test(call.patch), "EMPTY_PATCH");
      const change = { patch: call.patch, deadline: now + terms.verdictWindow };
      return { job: { ...job, ...change, state: "submitted" }, changes: [{ type: "submitted", job: id, ...change }] };
    }
    case "postVerdict": {
      const change = { verdict: call.verdict, receipt: call.receipt, deadline: now + terms.disputeWindow };
      const key = serviceKey(at, verdictDigest(terms, { ...signed, ...change }), call.signature);
      const judged: Job = { ...job, ...change, state: "judged" };
      const event: Change = { type: "judged", job: id, key, ...change };
      if (call.verdict === "INCONCLUSIVE") return hold(now, judged, "inconclusive", event);
      return key === job.key ? { job: judged, changes: [event] } : hold(now, judged, "untrusted-key", event);
    }
    case "dispute":
      demand(caller === loserOf(job), "WRONG_CALLER", loserOf(job));
      return hold(now, { ...job, disputed: true }, "dispute");
    case "freeze":
      serviceKey(at, freezeDigest(terms, signed), call.signature);
      return hold(now, job, "freeze");
    case "decide": {
      const { outcome, reason } = call;
      const signer = signerOf(decisionDigest(terms, { ...signed, outcome, reason }), call.signature);
      demand(signer === terms.reviewer, "NOT_SIGNED_BY_REVIEWER");
      const confirmed = outcome === outcomeOfVerdict(job.verdict);
      return settle(job, outcome, confirmed, { type: "decided", job: id, outcome, reason });
    }
  }
}

function timeOut({ now, revoked }: Situation, job: Job): Effect {
  if (job.deadline === null) throw new EscrowRefusal("WRONG_STATE", job.state);
  demand(now >= job.deadline, "TOO_EARLY", job.deadline);
  const keyRevoked = revoked.includes(job.key);
  if (job.state === "judged" && keyRevoked) return hold(now, job, "untrusted-key");
  return settle(job, outcomeOfTimeOut(job, keyRevoked), false);
}

function hold(now: number, job: Job, hold: Hold, ...before: Change[]): Effect {
  const deadline = (job.state === "held" ? job.deadline : null) ?? now + job.terms.reviewWindow;
  return {
    job: { ...job, state: "held", hold, deadline },
    changes: [...before, { type: "held", job: job.id, hold, deadline }],
  };
}

function settle(job: Job, outcome: Outcome, confirmed: boolean, ...before: Change[]): Effect {
  const stakes = stakesOf(job, outcome, confirmed);
  const credits = stakes.map(({ to, amount }): Change => ({ type: "credited", job: job.id, account: to, amount }));
  return {
    job: { ...job, state: "settled", deadline: null, outcome },
    changes: [...before, { type: "settled", job: job.id, outcome }, ...credits],
    stakes,
  };
}

/** The signer, who must be the current key or the one that signed the job's terms. */
function serviceKey(at: Situation, digest: string, signature: string): string {
  const key = signerOf(digest, signature);
  if (key === undefined) throw new EscrowRefusal("NOT_SIGNED_BY_SERVICE");
  demandUnrevoked(at, key);
  demand(key === at.settlementKey || key === at.job?.key, "NOT_SIGNED_BY_SERVICE");
  return key;
}

function signerOf(digest: string, signature: string): string | undefined {
  const publicKey = recoverKey(hexToBytes(signature), hexToBytes(digest));
  return publicKey && addressOf(publicKey);
}

function demandUnrevoked({ revoked }: Situation, key: string): void {
  demand(!revoked.includes(key), "KEY_REVOKED", key);
}

function demand(condition: boolean, code: RefusalCode, detail?: string | number): void {
  if (!condition) throw new EscrowRefusal(code, detail);
}
