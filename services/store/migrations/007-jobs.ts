import { type ColumnDefinitionBuilder, type Kysely, sql } from "kysely";

const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();
const primary = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.primaryKey();
const ofJob = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull().references("jobs.id");

// A ledger's time is a double, which pg reads as a number and which holds whole seconds exactly.
const TIME = "double precision";

export async function up(db: Kysely<unknown>): Promise<void> {
  const table = (name: string) => db.schema.createTable(name);
  const index = (name: string, ...columns: string[]) =>
    db.schema.createIndex(`jobs_by_${name}`).on("jobs").columns(columns);

  await table("ledger_cursors")
    .addColumn("ledger", "text", primary)
    .addColumn("cursor", "text")
    .addColumn("time", TIME, required)
    .execute();

  await table("jobs")
    .addColumn("id", "text", primary)
    .addColumn("seq", "bigserial", required)
    .addColumn("ledger", "text", (column) => column.notNull().references("ledger_cursors.ledger"))
    .addColumn("terms", "jsonb", required)
    .addColumn("signature", "text", required)
    .addColumn("task", "text", required)
    .addColumn("client", "text", required)
    .addColumn("reviewer", "text", required)
    .addColumn("public", "boolean", required)
    .addColumn("created_at", "timestamptz", required)
    .addColumn("changed_at", "timestamptz", required)
    .addColumn("state", "text", required)
    .addColumn("stage", "text")
    .addColumn("deadline", TIME)
    .addColumn("key", "text")
    .addColumn("key_revoked", "boolean", required)
    .addColumn("agent", "text")
    .addColumn("patch", "text")
    .addColumn("verdict", "text")
    .addColumn("receipt", "text")
    .addColumn("finding", "jsonb")
    .addColumn("hold", "text")
    .addColumn("disputed", "boolean", required)
    .addColumn("decision", "text")
    .addColumn("outcome", "text")
    .addColumn("version", "integer", (column) => column.notNull().defaultTo(0))
    .addColumn("due", TIME)
    .addColumn("leased_until", "timestamptz")
    .addColumn("failures", "integer", (column) => column.notNull().defaultTo(0))
    .addColumn("retry_at", "timestamptz")
    .execute();
  await index("state", "ledger", "state", "seq").execute();
  await index("client", "client", "seq").execute();
  await index("agent", "agent", "seq").execute();
  await index("reviewer", "reviewer", "seq").execute();
  await index("ledger", "ledger", "seq").execute();
  await index("hold", "reviewer", "deadline", "id").where(sql.ref("state"), "=", "held").execute();
  await index("stage", "ledger", "stage").where(sql.ref("stage"), "is not", null).execute();
  await index("due", "ledger", "due").where(sql.ref("due"), "is not", null).execute();
  await index("retry", "retry_at").where(sql.ref("retry_at"), "is not", null).execute();

  await table("job_events")
    .addColumn("id", "bigserial", primary)
    .addColumn("job", "text", ofJob)
    .addColumn("event", "jsonb", required)
    .execute();
  await db.schema.createIndex("job_events_by_job").on("job_events").columns(["job", "id"]).execute();

  await table("job_invitations")
    .addColumn("job", "text", ofJob)
    .addColumn("agent", "text", required)
    .addColumn("proof", "jsonb")
    .addPrimaryKeyConstraint("job_invitations_pkey", ["job", "agent"])
    .execute();

  await table("job_disputes")
    .addColumn("job", "text", (column) => ofJob(column).primaryKey())
    .execute();

  await table("job_decisions")
    .addColumn("job", "text", ofJob)
    .addColumn("outcome", "text", required)
    .addColumn("reason", "text", required)
    .addColumn("file", "bytea", required)
    .addPrimaryKeyConstraint("job_decisions_pkey", ["job", "outcome", "reason"])
    .execute();
}
