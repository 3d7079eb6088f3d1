import { EscrowRefusal } from "../../escrow/refusals.js";
import type { Context } from "../actions/actions.js";
import type { Gate, Results } from "../gate.js";

export async function requireJob(gate: Gate, context: Context, job: string): Promise<NonNullable<Results["job.read"]>> {
  const found = await gate.act({ type: "job.read", parameters: { job }, context });
  if (found) return found;
  throw new EscrowRefusal("JOB_NOT_FOUND");
}
