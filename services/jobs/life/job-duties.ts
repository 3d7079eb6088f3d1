import type { Duty } from "../duty.js";
import { reportOverturns } from "../errata/report-overturns.js";
import { notify } from "../notifications.js";
import type { Parts } from "../parts.js";
import { ledgerName, readCursor } from "../records/ledger-cursor.js";
import { catchUp } from "./catch-up.js";
import { JOB_DUE_CHANNEL } from "./change-job.js";
import { driveJob } from "./drive-job.js";
import { findProgress } from "./find-progress.js";
import { ripenRetries, takeDueJob } from "./leases.js";
import { type Uptime, watchUptime } from "./uptime.js";

/** Each has one job at a time, so a step that hangs holds up no other. More would crowd the database's pool. */
const DRIVERS = 3;

export function jobDuties(
  parts: Pick<Parts, "db" | "gate" | "escrow" | "clock" | "log">,
  uptime: Uptime = watchUptime(),
): Duty[] {
  const { db, escrow } = parts;
  const ledger = ledgerName(escrow.ledger);

  async function retry(): Promise<boolean> {
    if (await ripenRetries(db, ledger, (await readCursor(db, ledger)).time)) await notify(db, JOB_DUE_CHANNEL);
    return false;
  }

  async function drive(): Promise<boolean> {
    const job = await takeDueJob(db, ledger);
    if (job) await driveJob(parts, job, uptime);
    return job !== undefined;
  }

  const driver = { everyMs: 500, wakeOn: JOB_DUE_CHANNEL, round: drive };
  return [
    { name: "follow-ledger", everyMs: 500, round: () => uptime(() => catchUp(parts)).then(() => false) },
    { name: "find-progress", everyMs: 5000, round: () => findProgress(parts, ledger).then(() => false) },
    { name: "retry-jobs", everyMs: 1000, round: retry },
    { name: "report-overturns", everyMs: 2000, round: (signal) => reportOverturns(parts, signal).then(() => false) },
    ...Array.from({ length: DRIVERS }, (_, index) => ({ name: `drive-jobs-${index + 1}`, ...driver })),
  ];
}
