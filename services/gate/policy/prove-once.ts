import { type Finding, type ProofOptions, proveWithZ3 } from "./engines.js";
import type { ActionPolicy } from "./policy.js";
import type { Inputs } from "./rules/scope.js";

export interface ProveOnceOptions extends ProofOptions {
  /** Take this process's own recent proof of the same rules on the same inputs, if there is one. */
  readonly recall?: boolean;
}

const KEPT_PROOFS = 16;
const proved = new WeakMap<ActionPolicy, string[]>();

/** A certificate is verified moments after its decision, and Z3 would only do the same work again. */
export async function proveOnce(rules: ActionPolicy, inputs: Inputs, options?: ProveOnceOptions): Promise<Finding> {
  const name = JSON.stringify(inputs);
  if (options?.recall && proved.get(rules)?.includes(name)) return { kind: "holds" };
  const finding = await proveWithZ3(rules, inputs, options);
  if (finding.kind === "holds") proved.set(rules, [name, ...(proved.get(rules) ?? [])].slice(0, KEPT_PROOFS));
  return finding;
}
