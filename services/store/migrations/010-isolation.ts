import type { ColumnDefinitionBuilder, Kysely } from "kysely";

const weakest = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull().defaultTo("bubblewrap");

export async function up(db: Kysely<unknown>): Promise<void> {
  await db.schema.alterTable("gate_runs").addColumn("sandbox", "text", weakest).execute();
  await db.schema.alterTable("work").addColumn("isolation", "text", weakest).execute();
  await db.schema
    .createIndex("work_by_isolation")
    .on("work")
    .columns(["state", "kind", "isolation", "turn", "requested_at"])
    .execute();

  await db.schema
    .createTable("workers")
    .addColumn("account", "text", (column) => column.primaryKey())
    .addColumn("sandbox", "text", (column) => column.notNull())
    .addColumn("present_until", "timestamptz", (column) => column.notNull())
    .execute();
}
