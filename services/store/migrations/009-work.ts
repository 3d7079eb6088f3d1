import { type Kysely, sql } from "kysely";

export async function up(db: Kysely<unknown>): Promise<void> {
  await db.schema
    .createTable("work")
    .addColumn("kind", "text", (column) => column.notNull().check(sql`kind in ('screen', 'run')`))
    .addColumn("id", "text", (column) => column.notNull())
    .addColumn("state", "text", (column) => column.notNull().defaultTo("waiting"))
    .addColumn("party", "text")
    .addColumn("turn", "bigint", (column) => column.notNull().defaultTo(0))
    .addColumn("requested_at", "timestamptz", (column) => column.notNull().defaultTo(sql`clock_timestamp()`))
    .addColumn("due_at", "timestamptz", (column) => column.notNull().defaultTo(sql`now()`))
    .addColumn("attempts", "integer", (column) => column.notNull().defaultTo(0))
    .addColumn("faults", "integer", (column) => column.notNull().defaultTo(0))
    .addColumn("setbacks", "integer", (column) => column.notNull().defaultTo(0))
    .addColumn("lease", "uuid")
    .addColumn("worker", "text")
    .addPrimaryKeyConstraint("work_pkey", ["kind", "id"])
    .addCheckConstraint("work_state", sql`state in ('waiting', 'leased', 'spent')`)
    .execute();

  await db.schema.createIndex("work_by_turn").on("work").columns(["state", "kind", "turn", "requested_at"]).execute();
  await db.schema.createIndex("work_by_party").on("work").columns(["party", "kind", "turn"]).execute();

  await db.schema
    .createTable("queue_logins")
    .addColumn("role", "text", (column) => column.primaryKey())
    .addColumn("password", "text", (column) => column.notNull())
    .execute();
}
