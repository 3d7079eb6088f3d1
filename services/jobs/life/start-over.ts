import type { JobReading } from "../../escrow/escrow.js";
import type { Transaction } from "../../store/database.js";
import type { Parts } from "../parts.js";
import { inSeconds } from "../queue/leases.js";
import { appendEvent } from "../records/job-events.js";
import { type JobRecord, lockJob } from "../records/job-record.js";
import { queueIfUploaded, storeLife } from "./change-job.js";
import { findingOf } from "./finding-of.js";
import { type Life, newLife } from "./life.js";

/** Jobs that ended longer ago than this are taken to be beyond any reorganisation. */
const FINAL_AFTER_MS = 86_400_000;

/**
 * The history behind the cursor has been replaced. Each job that it may have touched is set to what the ledger now says,
 * and the events are read again from the start: those that the jobs already show change nothing.
 */
export async function startOver(
  { db, escrow, clock, log }: Pick<Parts, "db" | "escrow" | "clock" | "log">,
  ledger: string,
  cursor: string,
): Promise<void> {
  log.error({ ledger }, "The ledger's history changed, so its jobs are read afresh");
  const recently = new Date(clock().getTime() - FINAL_AFTER_MS);
  const jobs = await db
    .selectFrom("jobs")
    .select(["id", "terms"])
    .where("ledger", "=", ledger)
    .where((row) => row.or([row("deadline", "is not", null), row("changed_at", ">", recently)]))
    .execute();
  const readings = new Map<string, JobReading | undefined>();
  for (const { id, terms } of jobs) readings.set(id, await escrow.job(terms));

  await db.transaction().execute(async (tx) => {
    const reset = tx.updateTable("ledger_cursors").set({ cursor: null, time: 0 }).where("ledger", "=", ledger);
    // Another server may have done all this meanwhile.
    if ((await reset.where("cursor", "=", cursor).executeTakeFirst()).numUpdatedRows === 0n) return;
    for (const [id, reading] of readings) {
      const job = await lockJob(tx, id);
      if (job && (reading || job.key !== null)) await correct(tx, job, reading, clock());
    }
  });
}

async function correct(tx: Transaction, job: JobRecord, reading: JobReading | undefined, at: Date): Promise<void> {
  const life = reading ? await lifeOf(tx, job, reading) : newLife(job.terms);
  const changed = await storeLife(tx, job, life, at);
  const { state } = life;
  if (state !== job.state)
    await appendEvent(tx, changed, state === "unfunded" ? "created" : state === "open" ? "funded" : state);
  await queueIfUploaded(tx, changed, at);
  // No step of the job's own would repeat a challenge's freeze.
  const frozen = tx.updateTable("corrections").where((row) => row.and({ job: job.id, outcome: "frozen" }));
  if (life.hold !== "freeze") await frozen.set({ outcome: null, due_at: inSeconds(0) }).execute();
}

async function lifeOf(tx: Transaction, job: JobRecord, reading: JobReading): Promise<Life> {
  const { state, deadline, key, keyRevoked, agent, patch, verdict, receipt, hold, disputed, outcome } = reading;
  const stage = state !== "submitted" ? null : ((patch === job.patch ? job.stage : null) ?? "awaiting_patch");
  const decision = outcome === job.outcome ? job.decision : null;
  const finding = await findingOf(tx, job.id, reading);
  const same = { state, deadline, key, keyRevoked, agent, patch, verdict, receipt, hold, disputed, outcome };
  return { ...same, stage, decision, finding };
}
