import type { Kysely } from "kysely";

/** A challenge pass looks up the live jobs of every task, for each of its steps. */
export async function up(db: Kysely<unknown>): Promise<void> {
  await db.schema.createIndex("jobs_by_task").on("jobs").columns(["task", "state"]).execute();
}
