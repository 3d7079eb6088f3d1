import type { Terms } from "../../../verifier-js/format/terms.js";
import type { Context } from "../actions/actions.js";
import type { Gate, Results } from "../gate.js";

export function signTerms(gate: Gate, context: Context, terms: Terms): Promise<Results["terms.sign"]> {
  return gate.act({ type: "terms.sign", parameters: terms, context });
}

/** Denies an agent whose patch for this job would be refused, before it has staked a deposit. */
export function checkClaim(gate: Gate, context: Context, job: string): Promise<undefined> {
  return gate.act({ type: "claim.check", parameters: { job }, context });
}
