import type { VerdictMessage } from "../../../verifier-js/format/settlement.js";
import type { IssuedReceipt } from "../../signing/release-receipt.js";
import { sha256 } from "../../verdict/tree/tree.js";
import type { Context } from "../actions/actions.js";
import { NO_DIGEST } from "../actions/value-types.js";
import type { Gate } from "../gate.js";
import { requireJob } from "./require-job.js";

// Each step is only a caller of the gate, and can be repeated after a failure or a crash.

export function uploadPatch(gate: Gate, context: Context, job: string, patch: Uint8Array): Promise<undefined> {
  const parameters = { job, patch: sha256(patch), bytes: patch.length };
  return gate.act({ type: "patch.submit", parameters, context }, { patch });
}

/** Runs the committed patch, unless that is over: asking again would use up the job's attempts, and then be denied. */
export async function runPatch(gate: Gate, context: Context, job: string): Promise<{ sandboxFault: boolean }> {
  const { patch, runsOver } = await requireJob(gate, context, job);
  if (runsOver) return { sandboxFault: false };
  return gate.act({ type: "candidate.run", parameters: { job, patch: patch ?? NO_DIGEST }, context });
}

export async function issueReceipt(
  gate: Gate,
  context: Context,
  job: string,
): Promise<IssuedReceipt & { readonly message: VerdictMessage }> {
  const message = await gate.act({ type: "receipt.sign", parameters: { job, receipt: NO_DIGEST }, context });
  const type = message.verdict === "INCONCLUSIVE" ? "hold.sign" : "settlement.sign";
  return { ...(await gate.act({ type, parameters: message, context })), message };
}

/** Posts a released verdict, unless someone has: anyone who holds the receipt can. */
export async function postVerdict(gate: Gate, context: Context, message: VerdictMessage): Promise<void> {
  if ((await requireJob(gate, context, message.job)).receipt === message.receipt) return;
  await gate.act({ type: "verdict.post", parameters: message, context });
}
