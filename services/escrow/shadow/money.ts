import type { Outcome } from "../../../verifier-js/format/decision.js";
import type { Verdict } from "../../../verifier-js/format/statement.js";
import { BURN, type Job, ZERO_ADDRESS } from "../job.js";

/** One amount that a party put up, and who ends with it. */
export interface Stake {
  readonly item: "bounty" | "deposit" | "bond";
  readonly from: string;
  readonly to: string;
  readonly amount: string;
}

/** `confirmed` says that the reviewer agreed with the verdict. */
export function stakesOf(job: Job, outcome: Outcome, confirmed: boolean): Stake[] {
  const { agent, terms } = job;
  const stakes: Stake[] = [
    { item: "bounty", from: terms.client, to: outcome === "pay" && agent ? agent : terms.client, amount: terms.bounty },
  ];
  if (agent)
    stakes.push({ item: "deposit", from: agent, to: outcome === "refund" ? BURN : agent, amount: terms.deposit });
  if (job.disputed) {
    stakes.push({ item: "bond", from: loserOf(job), to: confirmed ? BURN : loserOf(job), amount: terms.bond });
  }
  return stakes.filter(({ amount }) => amount !== "0");
}

export function outcomeOfTimeOut(job: Job, keyRevoked: boolean): Outcome {
  if (job.state === "claimed") return "refund";
  if (job.hold === "untrusted-key" || keyRevoked) return "unwind";
  if (job.hold === "freeze" && job.verdict === "FAIL") return "unwind";
  return outcomeOfVerdict(job.verdict);
}

export function outcomeOfVerdict(verdict: Verdict | null): Outcome {
  if (verdict === "PASS") return "pay";
  return verdict === "FAIL" ? "refund" : "unwind";
}

/** The party whom a PASS or a FAIL goes against. */
export function loserOf(job: Job): string {
  return job.verdict === "PASS" ? job.terms.client : (job.agent ?? ZERO_ADDRESS);
}
