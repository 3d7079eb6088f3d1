import { sql } from "kysely";
import type { Database } from "../../store/database.js";
import { Refusal } from "../../verdict/diagnostic.js";
import type { Caller } from "../caller.js";
import type { Parts } from "../parts.js";
import { sharedLookup } from "../share-lookups.js";
import { type Standing, standingOf } from "./access.js";
import { recordOf } from "./job-record.js";
import { ledgerName } from "./ledger-cursor.js";
import { isInvited, selectAllJobs, type ShownJob } from "./select-jobs.js";

export type Reader = Pick<Parts, "db" | "escrow">;

export interface VisibleJob extends ShownJob {
  readonly standing: Standing;
  /** The ledger's time, as far as it has been followed. */
  readonly now: number;
}

const findRow = sharedLookup(async (db, ids) => {
  const rows = await selectAllJobs(db)
    .innerJoin("ledger_cursors", "ledger_cursors.ledger", "jobs.ledger")
    .select("ledger_cursors.time as now")
    .where("jobs.id", "=", sql<string>`any(${ids})`)
    .execute();
  return new Map(rows.map((row) => [row.id, row]));
});

/** The job, and what the caller is to it. A job that the caller may not see is refused just as one that does not exist. */
export async function visibleJob(parts: Reader, caller: Caller | undefined, id: string): Promise<VisibleJob> {
  const row = await findRow(parts.db, id);
  const job = row?.ledger === ledgerName(parts.escrow.ledger) ? recordOf(row) : undefined;
  const standing = job && standingOf(job, caller, !job.public && (await invites(parts.db, id, caller)));
  if (job && standing) return { ...job, standing };
  throw new Refusal("JOB_NOT_FOUND", "There is no such job, or it is not one that you may see.", {
    hint: "Check the id. A job that is unfunded, or for invited agents, needs the token of one whom it names.",
  });
}

async function invites(db: Database, job: string, caller: Caller | undefined): Promise<boolean> {
  const found = db.selectFrom("jobs").select("id").where("id", "=", job).where(isInvited(db, caller));
  return (await found.executeTakeFirst()) !== undefined;
}
