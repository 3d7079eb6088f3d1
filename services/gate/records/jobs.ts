import type { Selectable } from "kysely";
import type { Escrow, JobReading } from "../../escrow/escrow.js";
import type { Database, Tables } from "../../store/database.js";
import type {} from "./tables.js";

export type Signed = Selectable<Tables["gate_terms"]>;

export function findTerms(db: Database, job: string): Promise<Signed | undefined> {
  return db.selectFrom("gate_terms").selectAll().where("job", "=", job).executeTakeFirst();
}

/** The job as the escrow has it now. The stored terms only spare a chain the search for them. */
export async function readJob(db: Database, escrow: Escrow, job: string): Promise<JobReading | undefined> {
  return escrow.job((await findTerms(db, job))?.terms ?? job);
}

export function findTask(db: Database, task: string): Promise<Selectable<Tables["gate_tasks"]> | undefined> {
  return db.selectFrom("gate_tasks").selectAll().where("task", "=", task).executeTakeFirst();
}

export async function findUpload(db: Database, job: string, patch: string): Promise<Buffer | undefined> {
  const uploads = db.selectFrom("gate_uploads").select("content").where("job", "=", job);
  return (await uploads.where("patch", "=", patch).executeTakeFirst())?.content;
}
