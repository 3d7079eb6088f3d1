import { areRunsOver } from "../../gate/records/runs.js";
import type { Parts } from "../parts.js";
import { lockJob } from "../records/job-record.js";
import { changeJob, queueIfUploaded } from "./change-job.js";
import type { Happening } from "./transition.js";

type Recorder = Pick<Parts, "db" | "clock">;

// The gate's records are the truth. These only spare the wait until `findProgress` looks there.

export function patchArrived({ db, clock }: Recorder, id: string): Promise<void> {
  return db.transaction().execute(async (tx) => {
    const job = await lockJob(tx, id);
    if (job) await queueIfUploaded(tx, job, clock());
  });
}

export function runStarted(parts: Recorder, job: string): Promise<void> {
  return record(parts, job, { type: "running" });
}

/** It does nothing if the gate still wants a run. */
export async function runsEnded(parts: Recorder, job: string): Promise<void> {
  if (await areRunsOver(parts.db, job)) await record(parts, job, { type: "signing" });
}

/** Records one of the service's own events, if it still applies. */
export function record({ db, clock }: Recorder, id: string, event: Happening): Promise<void> {
  return db.transaction().execute(async (tx) => {
    const job = await lockJob(tx, id);
    if (job) await changeJob(tx, job, event, clock());
  });
}
