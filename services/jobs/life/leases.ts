import { sql } from "kysely";
import type { Database } from "../../store/database.js";
import { type JobRecord, recordOf } from "../records/job-record.js";

/** How long a killed server's job waits for another. A lease only saves work: every step is safe to do twice. */
const LEASE_MS = 6000;

const after = (ms: number) => sql<Date>`now() + ${ms} * interval '1 millisecond'`;

/** Leases the job that has been due for longest, if there is one. */
export async function takeDueJob(db: Database, ledger: string): Promise<JobRecord | undefined> {
  const now = db.selectFrom("ledger_cursors").select("time").where("ledger", "=", ledger);
  const due = db
    .selectFrom("jobs")
    .select("id")
    .where("ledger", "=", ledger)
    .where("due", "<=", now)
    .where((job) => job.or([job("leased_until", "is", null), job("leased_until", "<=", after(0))]))
    .orderBy("due")
    .limit(1)
    .forNoKeyUpdate()
    .skipLocked();
  const lease = db.updateTable("jobs").set({ leased_until: after(LEASE_MS) });
  const row = await lease.where("id", "=", due).returningAll().executeTakeFirst();
  return row && recordOf(row);
}

/** Renews the lease for as long as the work takes. */
export async function whileLeased<T>(db: Database, job: string, work: () => Promise<T>): Promise<T> {
  const leased = db.updateTable("jobs").where("id", "=", job).where("leased_until", "is not", null);
  const renewal = leased.set({ leased_until: after(LEASE_MS) });
  const timer = setInterval(() => void renewal.execute().catch(() => undefined), LEASE_MS / 3);
  return work().finally(() => clearInterval(timer));
}

/** Ends the lease, and says when to look again. If the job has changed since it was read, that change has said so. */
export async function releaseJob(
  db: Database,
  { id, version, failures }: JobRecord,
  { due, retryInMs }: { due: number | undefined; retryInMs?: number },
): Promise<void> {
  const retry =
    retryInMs === undefined ? { failures: 0, retry_at: null } : { failures: failures + 1, retry_at: after(retryInMs) };
  const job = db.updateTable("jobs").where("id", "=", id);
  await job
    .set({ due: due ?? null, ...retry })
    .where("version", "=", version)
    .execute();
  await job.set({ leased_until: null }).execute();
}

/** Puts the jobs whose back-off is over at the end of the line. Returns whether there were any. */
export async function ripenRetries(db: Database, ledger: string, now: number): Promise<boolean> {
  const waited = db.selectFrom("jobs").select("id").where("ledger", "=", ledger).where("retry_at", "<=", after(0));
  const update = db.updateTable("jobs").set({ due: now, retry_at: null });
  return (await update.where("id", "in", waited.forNoKeyUpdate().skipLocked()).executeTakeFirst()).numUpdatedRows > 0n;
}
