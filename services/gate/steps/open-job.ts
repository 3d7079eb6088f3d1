import type { Terms } from "../../../verifier-js/format/terms.js";
import { describeWarnings } from "../../../verifier-js/words/fairness.js";
import { Refusal } from "../../verdict/diagnostic.js";
import type { Context } from "../actions/actions.js";
import type { Gate, Results } from "../gate.js";
import { deniedOn } from "./denied-on.js";

export async function signTerms(gate: Gate, context: Context, terms: Terms): Promise<Results["terms.sign"]> {
  try {
    return await gate.act({ type: "terms.sign", parameters: terms, context });
  } catch (error) {
    const { now, taskBeliefs, taskWarnings, taskApproved } = deniedOn(error);
    if (taskBeliefs === "noise") {
      const hint = "`fixbond task beliefs` shows which. Mend or exclude those tests, and upload the task again.";
      const message = "A challenge has refuted what screening found of this task's tests, so it takes no new job.";
      throw new Refusal("TASK_REFUTED", message, { hint, path: "task" }, { cause: error });
    }
    if (typeof taskWarnings === "number" && taskApproved === false) {
      const message = `The task has ${describeWarnings(taskWarnings)}, so it needs its client's approval first.`;
      const hint = "Read its screening. Then mend the task and upload it again, or approve it as it is.";
      throw new Refusal("TASK_NOT_APPROVED", message, { hint, path: "task" }, { cause: error });
    }
    if (typeof now !== "number" || now < terms.fundBy) throw error;
    const message = "The time to fund the job ran out before its terms could be signed.";
    const hint = "Allow more, such as an hour, with `fundWithin` or --fund-within.";
    throw new Refusal("FUNDING_TIME_TOO_SHORT", message, { hint, path: "fundWithin" }, { cause: error });
  }
}

/** Denies an agent whose patch for this job would be refused or could get no PASS, before it has staked a deposit. */
export async function checkClaim(gate: Gate, context: Context, job: string): Promise<undefined> {
  try {
    return await gate.act({ type: "claim.check", parameters: { job }, context });
  } catch (error) {
    if (deniedOn(error).taskBeliefs !== "noise") throw error;
    const message = "A challenge has refuted this job's tests, so any patch would only be held for the reviewer.";
    throw new Refusal("TASK_REFUTED", message, { hint: "Choose another job." }, { cause: error });
  }
}
