import type { Expression, SelectQueryBuilder, SqlBool } from "kysely";
import { sql } from "kysely";
import type { Database, Tables } from "../../store/database.js";
import type { JobSummary } from "../../wire/job.js";
import type { Caller } from "../caller.js";
import type { Parts } from "../parts.js";
import type { JobRecord, JobRow } from "./job-record.js";
import { ledgerName } from "./ledger-cursor.js";

type OfTask = Pick<Tables["gate_tasks"], "title" | "screening" | "strength" | "approved_at"> & {
  erased: boolean;
  warnings: number;
};

export type ShownJob = JobRecord & OfTask;
export type Jobs = SelectQueryBuilder<Tables, "jobs" | "gate_tasks", JobRow & OfTask>;

/** Each job with what its task's record says. */
export function selectAllJobs(db: Database): Jobs {
  return db
    .selectFrom("jobs")
    .innerJoin("gate_tasks", "gate_tasks.task", "jobs.task")
    .selectAll("jobs")
    .select(["title", "screening", "strength", "warnings", "approved_at", "erased"]);
}

/** Those of the ledger that is being served. */
export function selectJobs({ db, escrow }: Pick<Parts, "db" | "escrow">): Jobs {
  return selectAllJobs(db).where("jobs.ledger", "=", ledgerName(escrow.ledger));
}

/** For a query of `jobs`. */
export function isInvited(db: Database, caller: Caller | undefined): Expression<SqlBool> {
  if (caller?.role !== "agent" || caller.address === null) return sql.lit(false);
  const own = db.selectFrom("job_invitations").select("job").where("job_invitations.agent", "=", caller.address);
  return sql`exists ${own.where("job", "=", sql.ref<string>("jobs.id"))}`;
}

/** A page reads no others, since each column of each row takes time to parse. */
export const SUMMARY_COLUMNS = [
  ...([
    "jobs.id",
    "seq",
    "title",
    "state",
    "stage",
    "terms",
    "deadline",
    "agent",
    "patch",
    "verdict",
    "receipt",
  ] as const),
  ...(["hold", "disputed", "outcome", "screening", "strength", "warnings", "jobs.created_at"] as const),
];

export type Summarised = Pick<ShownJob, Extract<keyof JobSummary, keyof ShownJob> | "seq" | "screening" | "created_at">;

export function summaryOf(job: Summarised, approved: boolean): JobSummary {
  const { id, title, state, stage, terms, deadline, agent, patch, verdict, receipt, hold, disputed, outcome } = job;
  const [proven, createdAt] = [job.screening === "proven", job.created_at.toISOString()];
  // prettier-ignore
  return {
    id, title, state, stage, terms, deadline, agent, patch, verdict, receipt, hold, disputed, outcome,
    proven, strength: job.strength, warnings: job.warnings, approved, createdAt,
  };
}
