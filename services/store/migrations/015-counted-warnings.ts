import type { Kysely } from "kysely";

export async function up(db: Kysely<unknown>): Promise<void> {
  // Counting an older task's warnings takes its key, so that is left to the gate.
  await db.schema
    .alterTable("gate_tasks")
    .addColumn("counted", "boolean", (column) => column.notNull().defaultTo(false))
    .execute();
}
