import type { Context } from "../actions/actions.js";
import type { Gate, Results } from "../gate.js";

export function showFix(gate: Gate, context: Context, job: string): Promise<Results["fix.show"]> {
  return gate.act({ type: "fix.show", parameters: { job }, context });
}
