import type { Expression, SelectQueryBuilder, SqlBool } from "kysely";
import { sql } from "kysely";
import type { Database, Tables } from "../../store/database.js";
import type { JobSummary } from "../../wire/job.js";
import type { Caller } from "../caller.js";
import type { Parts } from "../parts.js";
import type { JobRecord, JobRow } from "./job-record.js";
import { ledgerName } from "./ledger-cursor.js";

type OfTask = Pick<Tables["gate_tasks"], "title" | "screening" | "approved_at"> & { erased: boolean };

export type ShownJob = JobRecord & OfTask;
export type Jobs = SelectQueryBuilder<Tables, "jobs" | "gate_tasks", JobRow & OfTask>;

/** The jobs of the ledger that is being served, each with what its task's record says. */
export function selectJobs({ db, escrow }: Pick<Parts, "db" | "escrow">): Jobs {
  return db
    .selectFrom("jobs")
    .innerJoin("gate_tasks", "gate_tasks.task", "jobs.task")
    .selectAll("jobs")
    .select(["title", "screening", "approved_at", "erased"])
    .where("jobs.ledger", "=", ledgerName(escrow.ledger));
}

/** For a query of `jobs`. */
export function isInvited(db: Database, caller: Caller | undefined): Expression<SqlBool> {
  if (caller?.role !== "agent" || caller.address === null) return sql.lit(false);
  const own = db.selectFrom("job_invitations").select("job").where("job_invitations.agent", "=", caller.address);
  return sql`exists ${own.where("job", "=", sql.ref<string>("jobs.id"))}`;
}

export function summaryOf(job: ShownJob): JobSummary {
  const { id, title, state, stage, terms, deadline, agent, patch, verdict, receipt, hold, disputed, outcome } = job;
  return {
    ...{ id, title, state, stage, terms, deadline, agent, patch, verdict, receipt, hold, disputed, outcome },
    ...{ proven: job.screening === "proven", approved: job.approved_at !== null },
    createdAt: job.created_at.toISOString(),
  };
}
