import { findUpload } from "../../gate/records/jobs.js";
import type { Transaction } from "../../store/database.js";
import { notify } from "../notifications.js";
import { cancelWork, requestWork } from "../queue/request-work.js";
import { appendEvent } from "../records/job-events.js";
import { columnsOf, type JobRecord } from "../records/job-record.js";
import type { Life } from "./life.js";
import { nextStep } from "./next-step.js";
import { type Happening, transition } from "./transition.js";

export const JOB_DUE_CHANNEL = "job_due";

/** Takes a locked job through the state machine, and records the event and all that follows from it. */
export async function changeJob(tx: Transaction, job: JobRecord, event: Happening, at: Date): Promise<void> {
  const life = transition(job, event);
  if (!life) return;
  const changed = await storeLife(tx, job, life, at);
  if (event.type === "decided") await appendEvent(tx, { ...changed, outcome: event.outcome }, event.type);
  else if (event.type !== "keyRevoked") await appendEvent(tx, changed, event.type);
  await queueIfUploaded(tx, changed, at);
}

/** The digest and the upload come in either order. Each is followed by this, under the job's lock, so one sees both. */
export async function queueIfUploaded(tx: Transaction, job: JobRecord, at: Date): Promise<void> {
  if (job.stage !== "awaiting_patch" || job.patch === null) return;
  if (await findUpload(tx, job.id, job.patch)) await changeJob(tx, job, { type: "queued" }, at);
}

/** Writes a locked job's life, with when it is next due, and has the queue hold its run for as long as it needs one. */
export async function storeLife(tx: Transaction, job: JobRecord, life: Life, at: Date): Promise<JobRecord> {
  const changed = { ...job, ...life, changed_at: at };
  const followed = tx.selectFrom("ledger_cursors").select("time").where("ledger", "=", job.ledger);
  const { time } = await followed.executeTakeFirstOrThrow();
  const { step, until } = nextStep(changed, time);
  const schedule = { version: job.version + 1, due: step ? time : (until ?? null), failures: 0, retry_at: null };
  const update = tx.updateTable("jobs").set({ ...columnsOf(life), ...schedule, changed_at: at });
  await update.where("id", "=", job.id).execute();
  if (step) await notify(tx, JOB_DUE_CHANNEL);

  const work = { kind: "run", id: job.id } as const;
  if (needsRun(life) && !needsRun(job)) await requestWork(tx, work);
  if (needsRun(job) && !needsRun(life)) await cancelWork(tx, work);
  return { ...changed, ...schedule };
}

const needsRun = ({ stage }: Life): boolean => stage === "queued" || stage === "running";
