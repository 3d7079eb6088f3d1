import type { Kysely } from "kysely";

export async function up(db: Kysely<unknown>): Promise<void> {
  await db.schema
    .createTable("job_fixes_fetched")
    .addColumn("job", "text", (column) => column.primaryKey().references("jobs.id"))
    .execute();
}
