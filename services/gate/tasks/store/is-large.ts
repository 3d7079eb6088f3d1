import { sql } from "kysely";
import type { Database } from "../../../store/database.js";
import { MIB } from "../../../verdict/tree/limits.js";
import type {} from "../../records/tables.js";
import { CHUNK_BYTES } from "./secrets.js";

export const LARGE_BYTES = 2 * MIB;

export type Subject = { readonly upload: string } | { readonly job: string };

/** Whether a task's files, or a patch for the job, are too large to be in memory many times over. It decrypts nothing. */
export async function isLarge(db: Database, subject: Subject): Promise<boolean> {
  const beyond = db
    .selectFrom("task_secrets")
    .select("chunk")
    .where("chunk", "=", LARGE_BYTES / CHUNK_BYTES);
  if ("upload" in subject) {
    const files = beyond.where("upload", "=", subject.upload.toLowerCase()).where("name", "=", "files");
    return (await files.execute()).length > 0;
  }
  const upload = db
    .selectFrom("gate_terms")
    .innerJoin("gate_tasks", "gate_tasks.task", "gate_terms.task")
    .select("upload")
    .where("job", "=", subject.job);
  const patches = db
    .selectFrom("gate_uploads")
    .select(sql<string>`'patch ' || job || ' ' || patch`.as("name"))
    .where("job", "=", subject.job);
  const names = sql<string>`any(array${patches} || 'files'::text)`;
  return (await beyond.where("upload", "=", upload).where("name", "=", names).execute()).length > 0;
}
