import { sql } from "kysely";
import { Refusal } from "../../verdict/diagnostic.js";
import type { Caller } from "../caller.js";
import type { Parts } from "../parts.js";
import { type Standing, standingOf } from "./access.js";
import { recordOf } from "./job-record.js";
import { isInvited, selectJobs, type ShownJob } from "./select-jobs.js";

export type Reader = Pick<Parts, "db" | "escrow">;

export interface VisibleJob extends ShownJob {
  readonly standing: Standing;
  /** The ledger's time, as far as it has been followed. */
  readonly now: number;
}

/** The job, and what the caller is to it. A job that the caller may not see is refused just as one that does not exist. */
export async function visibleJob(parts: Reader, caller: Caller | undefined, id: string): Promise<VisibleJob> {
  const row = await selectJobs(parts)
    .innerJoin("ledger_cursors", "ledger_cursors.ledger", "jobs.ledger")
    .select("ledger_cursors.time as now")
    .select(sql<boolean>`not jobs.public and ${isInvited(parts.db, caller)}`.as("invited"))
    .where("jobs.id", "=", id)
    .executeTakeFirst();
  const job = row && recordOf(row);
  const standing = job && standingOf(job, caller, job.invited);
  if (job && standing) return { ...job, standing };
  throw new Refusal("JOB_NOT_FOUND", "There is no such job, or it is not one that you may see.", {
    hint: "Check the id. A job that is unfunded, or for invited agents, needs the token of one whom it names.",
  });
}
