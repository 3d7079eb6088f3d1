import { findTerms } from "../../gate/records/jobs.js";
import { abandonRuns } from "../../gate/steps/run-job.js";
import { freezeJob, settleJob } from "../../gate/steps/end-job.js";
import { issueReceipt, postVerdict } from "../../gate/steps/judge-job.js";
import { AS_SERVICE } from "../context-of.js";
import { describeFault } from "../describe-fault.js";
import { withRoomFor } from "../memory/task-turns.js";
import type { Parts } from "../parts.js";
import { findJob, type JobRecord } from "../records/job-record.js";
import { backOff } from "./back-off.js";
import { catchUp } from "./catch-up.js";
import { releaseJob, whileLeased } from "./leases.js";
import { nextStep, type Step } from "./next-step.js";
import { patchArrived, record, runsEnded } from "./run-progress.js";
import type { Uptime } from "./uptime.js";

type Driver = Pick<Parts, "db" | "gate" | "escrow" | "clock" | "log">;

/**
 * Takes a leased job's next step, and releases it. While the ledger or the database is out of reach this throws before
 * the gate is asked, and the lease runs out: that is no failure of the job's, and nothing for the journal.
 */
export async function driveJob(parts: Driver, leased: JobRecord, uptime: Uptime): Promise<void> {
  const { db, log } = parts;
  const { job, ...schedule } = await whileLeased(db, leased.id, async () => {
    const { now, upSince } = await uptime(() => catchUp(parts));
    if (leased.stage === "awaiting_patch") await patchArrived(parts, leased.id);
    const job = (await findJob(db, leased.id)) ?? leased;
    const mayBeLost = job.stage === "awaiting_patch" && (await findTerms(db, job.id))?.restored;
    const { step, until } = nextStep(job, now, mayBeLost ? Infinity : upSince);
    if (!step) return { job, due: until };
    try {
      await STEPS[step](parts, job.id);
      await catchUp(parts);
    } catch (error) {
      log.warn(
        { job: job.id, step, failures: job.failures + 1, fault: describeFault(error) },
        "A job's step failed, and will be retried",
      );
    }
    // A step that worked has changed the job, and then this is not stored.
    return { job, due: until, retryInMs: 1000 * backOff(job.failures, (until ?? Infinity) - now) };
  });
  await releaseJob(db, job, schedule);
}

const STEPS: Record<Step, (parts: Driver, job: string) => Promise<unknown>> = {
  lapse: (parts, job) => record(parts, job, { type: "lapsed" }),
  async judge({ db, gate }, job) {
    const { message } = await withRoomFor(db, AS_SERVICE.actor, { job }, () => issueReceipt(gate, AS_SERVICE, job));
    await postVerdict(gate, AS_SERVICE, message);
  },
  async abandon(parts, job) {
    await abandonRuns(parts.gate, AS_SERVICE, job);
    await runsEnded(parts, job);
  },
  freeze: ({ gate }, job) => freezeJob(gate, AS_SERVICE, job),
  settle: ({ gate }, job) => settleJob(gate, AS_SERVICE, job),
};
