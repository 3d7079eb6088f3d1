import { type DecisionFile, decisionOf } from "../../../verifier-js/format/decision.js";
import type { Sent } from "../../escrow/escrow.js";
import { sha256 } from "../../verdict/tree/tree.js";
import type { Context } from "../actions/actions.js";
import type { Gate, Results } from "../gate.js";
import { requireJob } from "./require-job.js";

export async function showHold(gate: Gate, context: Context, job: string): Promise<Results["hidden_tests.show"]> {
  const { task } = (await requireJob(gate, context, job)).terms;
  return gate.act({ type: "hidden_tests.show", parameters: { job, task }, context });
}

/** Sends a reviewer's signed decision from the service's wallet. A repeat gets the first result. */
export function postDecision(gate: Gate, context: Context, decision: DecisionFile): Promise<Sent> {
  const { signature } = decision;
  const parameters = { ...decisionOf(decision), signature: sha256(signature) };
  return gate.act({ type: "decision.post", parameters, context }, { signature });
}
