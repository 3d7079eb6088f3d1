import { type Isolation, LEAST_ISOLATION } from "../../../verifier-js/format/isolation.js";
import type { Context } from "../actions/actions.js";
import type { Gate, Results } from "../gate.js";
import type { RunReport } from "../tasks/interfaces.js";
import { asService } from "./as-service.js";
import { deniedOn } from "./denied-on.js";
import { requireJob } from "./require-job.js";

/**
 * Gives a worker one attempt, whether or not an earlier one is still out. Undefined if the runs are over, which they
 * also are once a quota has denied them for good. Any other denial may pass, so ask again later.
 */
export async function startRun(
  gate: Gate,
  context: Context,
  job: string,
  sandbox: Isolation = LEAST_ISOLATION,
): Promise<Results["candidate.run"] | undefined> {
  try {
    return await gate.act({ type: "candidate.run", parameters: { job, sandbox }, context });
  } catch (error) {
    const { runsOver, runAttempts, judgedSubmissions } = deniedOn(error);
    if (runsOver === true) return undefined;
    // Neither count ever falls.
    if (runAttempts === undefined && judgedSubmissions === undefined) throw error;
    await abandonRuns(gate, asService(context), job);
    return undefined;
  }
}

/** A run takes one report. A repeat changes nothing, and a report that comes after the receipt is denied. */
export function submitEvidence(
  gate: Gate,
  context: Context,
  { job, run }: { readonly job: string; readonly run: number },
  report: RunReport,
): Promise<Results["evidence.submit"]> {
  const parameters = { job, run, sandbox: report.sandbox.name };
  return gate.act({ type: "evidence.submit", parameters, context }, { report });
}

/** Ends a job's runs. Unless a finished one is reported before the receipt, that is INCONCLUSIVE. */
export async function abandonRuns(gate: Gate, context: Context, job: string): Promise<void> {
  const { runsOver, state } = await requireJob(gate, context, job);
  if (runsOver || state !== "submitted") return;
  await gate.act({ type: "candidate.abandon", parameters: { job }, context });
}
