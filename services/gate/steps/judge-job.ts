import type { VerdictMessage } from "../../../verifier-js/format/settlement.js";
import type { IssuedReceipt } from "../../signing/release-receipt.js";
import { sha256 } from "../../verdict/tree/tree.js";
import type { Context } from "../actions/actions.js";
import { NO_DIGEST } from "../actions/value-types.js";
import { Denial } from "../denial.js";
import type { Gate } from "../gate.js";
import type { PatchNotes } from "../records/patches.js";
import { requireJob } from "./require-job.js";

// Each step is only a caller of the gate, and can be repeated after a failure or a crash.

export function uploadPatch(gate: Gate, context: Context, job: string, patch: Uint8Array): Promise<PatchNotes> {
  const parameters = { job, patch: sha256(patch), bytes: patch.length };
  return gate.act({ type: "patch.submit", parameters, context }, { patch });
}

export async function issueReceipt(
  gate: Gate,
  context: Context,
  job: string,
): Promise<IssuedReceipt & { readonly message: VerdictMessage }> {
  const message = await signReceipt(gate, context, job);
  const type = message.verdict === "INCONCLUSIVE" ? "hold.sign" : "settlement.sign";
  return { ...(await gate.act({ type, parameters: message, context })), message };
}

async function signReceipt(gate: Gate, context: Context, job: string): Promise<VerdictMessage> {
  try {
    return await gate.act({ type: "receipt.sign", parameters: { job, receipt: NO_DIGEST }, context });
  } catch (error) {
    // This ends, as each run is reported once, and no new one is granted by now.
    if (error instanceof Denial && error.code === "EVIDENCE_CHANGED") return signReceipt(gate, context, job);
    throw error;
  }
}

/** Posts a released verdict, unless someone has: anyone who holds the receipt can. */
export async function postVerdict(gate: Gate, context: Context, message: VerdictMessage): Promise<void> {
  if ((await requireJob(gate, context, message.job)).receipt === message.receipt) return;
  await gate.act({ type: "verdict.post", parameters: message, context });
}
