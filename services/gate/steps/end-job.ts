import type { Sent } from "../../escrow/escrow.js";
import type { Context } from "../actions/actions.js";
import { NO_ADDRESS, NO_DIGEST } from "../actions/value-types.js";
import type { Gate } from "../gate.js";
import { requireJob } from "./require-job.js";

/** Holds a judged or disputed job for its reviewer. Undefined if it is frozen already. */
export async function freezeJob(gate: Gate, context: Context, job: string): Promise<Sent | undefined> {
  const { state, hold, receipt } = await requireJob(gate, context, job);
  if (state === "held" && hold === "freeze") return undefined;
  return gate.act({ type: "job.freeze", parameters: { job, receipt: receipt ?? NO_DIGEST }, context });
}

/** Carries out a job's verdict, or else times out its present state. Undefined if it is settled already. */
export async function settleJob(gate: Gate, context: Context, job: string): Promise<Sent | undefined> {
  const { state, keyRevoked, verdict, agent, terms } = await requireJob(gate, context, job);
  if (state === "settled") return undefined;
  if (state !== "judged" || keyRevoked) return gate.act({ type: "job.expire", parameters: { job }, context });
  const [outcome, recipient] = verdict === "PASS" ? (["pay", agent] as const) : (["refund", terms.client] as const);
  const parameters = { job, outcome, recipient: recipient ?? NO_ADDRESS, amount: terms.bounty };
  return gate.act({ type: "payout.send", parameters, context });
}
