import type { Kysely } from "kysely";

export async function up(db: Kysely<unknown>): Promise<void> {
  await db.schema
    .alterTable("gate_tasks")
    .addColumn("strength", "jsonb")
    .addColumn("warnings", "integer", (column) => column.notNull().defaultTo(0))
    .execute();
}
