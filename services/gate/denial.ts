import { Refusal } from "../verdict/diagnostic.js";
import type { Denied } from "./policy/decision.js";

/** The gate's no. It is in the journal, and the action had no effect. */
export class Denial extends Refusal {
  constructor(
    readonly code: string,
    message: string,
    hint: string,
    /** Present if it was the schema or the policy that said no. */
    readonly decision?: Denied,
  ) {
    super(code, message, { hint });
  }

  static of(decision: Denied): Denial {
    const { code, reason, action, broken, problems } = decision;
    const rules = broken.map(({ rule, condition }) => `\n${rule}: ${condition.replace(/\s+/g, " ").trim()}`);
    const message = `The gate denies ${action?.type ?? "the action"}. ${reason}${rules.join("")}`;
    const advice = code === "RULES_BROKEN" ? "Ask again once those rules are met." : "Nothing was done.";
    return new Denial(code, message, problems[0]?.hint ?? advice, decision);
  }
}
