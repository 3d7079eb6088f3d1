import { type Selectable, sql } from "kysely";
import type { Escrow, JobReading } from "../../escrow/escrow.js";
import type { Database, Tables } from "../../store/database.js";
import type {} from "./tables.js";

export type Signed = Selectable<Tables["gate_terms"]>;

export function findTerms(db: Database, job: string): Promise<Signed | undefined> {
  return db.selectFrom("gate_terms").selectAll().where("job", "=", job).executeTakeFirst();
}

export function findTermsBySalt(db: Database, salt: string): Promise<Signed | undefined> {
  return db
    .selectFrom("gate_terms")
    .selectAll()
    .where(sql`terms ->> 'salt'`, "=", salt)
    .executeTakeFirst();
}

/** The job as the escrow has it now. The stored terms only spare a chain the search for them. */
export async function readJob(db: Database, escrow: Escrow, job: string): Promise<JobReading | undefined> {
  return escrow.job((await findTerms(db, job))?.terms ?? job);
}

/** The record of an acceptable patch. Its bytes are among its task's secrets. */
export function findUpload(db: Database, job: string, patch: string): Promise<Tables["gate_uploads"] | undefined> {
  return db.selectFrom("gate_uploads").selectAll().where("job", "=", job).where("patch", "=", patch).executeTakeFirst();
}
