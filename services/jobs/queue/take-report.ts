import type { Context } from "../../gate/actions/actions.js";
import { deniedOn } from "../../gate/steps/denied-on.js";
import { submitEvidence } from "../../gate/steps/run-job.js";
import { sealTask } from "../../gate/steps/screen-upload.js";
import { parseReport } from "../../gate/tasks/check-reports.js";
import { challengeReportSchema, runReportSchema, screeningReportSchema } from "../../gate/tasks/report-schemas.js";
import type { Lease } from "../../wire/work.js";
import { keepChallenge } from "../challenge/challenge-work.js";
import { withRoomFor } from "../memory/task-turns.js";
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
  const { work, lease } = posted;
  const keep = { run: keepEvidence, screen: keepScreening, challenge: keepRuns }[work.kind];
  const over = await keep(parts, context, posted).catch((error: unknown) => {
    if (isTooLate(error)) return true;
    throw error;
  });
  if (over) return finishWork(parts, work);
  const worker = context.actor;
  if (await endLease(parts.db, { work, lease, worker }, "fault", settings)) {
    parts.log.warn({ work, worker }, "An attempt ended in a sandbox fault");
  }
}

async function keepEvidence({ gate }: QueueParts, context: Context, { work, attempt, json }: Posted): Promise<boolean> {
  const report = parseReport(runReportSchema, parseJson(json));
  return (await submitEvidence(gate, context, { job: work.id, run: attempt }, report)).runsOver;
}

async function keepScreening(
  { db, gate }: QueueParts,
  context: Context,
  { work, attempt, json }: Posted,
): Promise<boolean> {
  const report = parseReport(screeningReportSchema, parseJson(json));
  // A seal is for good, and another worker may do better.
  if (report.seal.diagnostics.some(({ code }) => code === "SANDBOX_FAULT")) return false;
  await withRoomFor(db, context.actor, { upload: work.id }, () =>
    sealTask(gate, context, { upload: work.id, attempt }, report),
  );
  return true;
}

/** A challenge has one report, even with a sandbox fault. The next pass tries again. */
async function keepRuns(parts: QueueParts, context: Context, { work, attempt, json }: Posted): Promise<boolean> {
  await keepChallenge(parts, context, { id: work.id, attempt }, parseReport(challengeReportSchema, parseJson(json)));
  return true;
}

function isTooLate(error: unknown): boolean {
  const { taskSealed, taskErased, receiptsIssued, challengeOpen, runWorker, attemptWorker } = deniedOn(error);
  if (runWorker !== undefined || attemptWorker !== undefined) return false;
  return taskSealed === true || taskErased === true || receiptsIssued !== undefined || challengeOpen === false;
}

/** Undefined fails the schema. The parser's own message would quote a hidden test's name. */
function parseJson(bytes: Uint8Array): unknown {
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch {
    return undefined;
  }
}
