import type { Context } from "../../gate/actions/actions.js";
import { deniedOn } from "../../gate/steps/denied-on.js";
import { submitEvidence } from "../../gate/steps/run-job.js";
import { sealTask } from "../../gate/steps/screen-upload.js";
import { parseReport } from "../../gate/tasks/check-reports.js";
import { runReportSchema, screeningReportSchema } from "../../gate/tasks/report-schemas.js";
import type { Lease } from "../../wire/work.js";
import { finishWork, type QueueParts } from "./finish-work.js";
import { endLease, type LeaseSettings } from "./leases.js";

export interface Posted extends Lease {
  readonly attempt: number;
  readonly json: Uint8Array;
}

/**
 * Hands a report to the gate, which takes it only from the worker to which it granted that attempt. The lease may have
 * lapsed: a finished run counts all the same. A repeat changes nothing.
 */
export async function takeReport(
  parts: QueueParts,
  context: Context,
  posted: Posted,
  settings: LeaseSettings,
): Promise<void> {
  const { work, lease, attempt } = posted;
  const report = parseJson(posted.json);
  try {
    if (work.kind === "screen") {
      await sealTask(parts.gate, context, { upload: work.id, attempt }, parseReport(screeningReportSchema, report));
    } else {
      const run = { job: work.id, run: attempt };
      const { runsOver } = await submitEvidence(parts.gate, context, run, parseReport(runReportSchema, report));
      if (!runsOver) {
        parts.log.warn({ work, worker: context.actor }, "A run ended in a sandbox fault");
        return void (await endLease(parts.db, { work, lease, worker: context.actor }, "fault", settings));
      }
    }
  } catch (error) {
    if (!isTooLate(error)) throw error;
  }
  await finishWork(parts, work);
}

function isTooLate(error: unknown): boolean {
  const { taskSealed, taskErased, receiptsIssued, runWorker, attemptWorker } = deniedOn(error);
  if (runWorker !== undefined || attemptWorker !== undefined) return false;
  return taskSealed === true || taskErased === true || receiptsIssued !== undefined;
}

/** Undefined fails the schema. The parser's own message would quote a hidden test's name. */
function parseJson(bytes: Uint8Array): unknown {
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch {
    return undefined;
  }
}
