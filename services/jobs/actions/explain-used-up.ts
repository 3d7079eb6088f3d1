import { deniedOn } from "../../gate/steps/denied-on.js";
import { Denial } from "../../gate/denial.js";

/** Throws the error again, in plain words if it is that the agent has no submission left on the task. */
export function explainUsedUp(error: unknown): never {
  const used = deniedOn(error).judgedSubmissions;
  if (used === undefined) throw error;
  const message = `You have submitted to ${String(used)} jobs on this task, and it allows an agent no more.`;
  throw new Denial(
    "SUBMISSIONS_USED",
    message,
    "No patch of yours is taken for this job, so a claim on it loses its deposit.",
  );
}
