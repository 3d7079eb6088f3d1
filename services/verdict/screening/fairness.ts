import type { Fairness } from "../../../verifier-js/words/fairness.js";
import type { Seal } from "./seal.js";

/** What anyone may know of screening's findings: counts, and no test's content. */
export function fairnessOf({ strength, diagnostics }: Seal): Fairness {
  return {
    strength: strength ? { tried: strength.tried, caught: strength.caught, undecided: strength.undecided } : null,
    warnings: diagnostics.filter(({ severity }) => severity === "warning").length,
  };
}
