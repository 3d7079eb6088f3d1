import { type ColumnDefinitionBuilder, type Kysely, sql } from "kysely";
import { makeAppendOnly } from "./append-only.js";

const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();
const primary = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.primaryKey();

export async function up(db: Kysely<unknown>): Promise<void> {
  const table = (name: string) => db.schema.createTable(name);
  const index = (name: string, ...columns: string[]) =>
    db.schema.createIndex(`${name}_by_${columns[0]}`).on(name).columns(columns);

  await table("gate_accounts").addColumn("actor", "text", primary).addColumn("address", "text", required).execute();
  await table("gate_roster").addColumn("reviewer", "text", primary).execute();

  await table("gate_tasks")
    .addColumn("upload", "text", primary)
    .addColumn("position", "bigserial", required)
    .addColumn("owner", "text", required)
    .addColumn("title", "text", required)
    .addColumn("created_at", "timestamptz", required)
    .addColumn("task", "text", (column) => column.unique())
    .addColumn("screening", "text")
    .addColumn("approved_at", "timestamptz")
    .addColumn("erased", "boolean", (column) => column.notNull().defaultTo(false))
    .execute();
  await index("gate_tasks", "owner", "position").execute();

  await table("gate_screenings")
    .addColumn("upload", "text", (column) => column.notNull().references("gate_tasks.upload"))
    .addColumn("attempt", "bigint", required)
    .addColumn("worker", "text", required)
    .addPrimaryKeyConstraint("gate_screenings_pkey", ["upload", "attempt"])
    .execute();

  await table("gate_certificates")
    .addColumn("id", "bigserial", primary)
    .addColumn("request", "text")
    .addColumn("type", "text", required)
    .addColumn("actor", "text", required)
    .addColumn("target", "text", required)
    .addColumn("issued_at", "timestamptz", required)
    .addColumn("certificate", "jsonb", required)
    .addColumn("facts", "jsonb", required)
    .addColumn("state", "text", (column) => column.notNull().check(sql`state in ('issued', 'used', 'void')`))
    .addColumn("entry", "bigint")
    .addColumn("kept", "text")
    .execute();
  await index("gate_certificates", "request").unique().where(sql.ref("state"), "<>", "void").execute();
  await index("gate_certificates", "actor", "type", "issued_at").execute();
  await index("gate_certificates", "target").execute();

  await table("gate_terms")
    .addColumn("job", "text", primary)
    .addColumn("task", "text", required)
    .addColumn("terms", "jsonb", required)
    .addColumn("signature", "text", required)
    .addColumn("ended", "boolean", (column) => column.notNull().defaultTo(false))
    .addColumn("restored", "boolean", (column) => column.notNull().defaultTo(false))
    .execute();
  await index("gate_terms", "task").execute();
  await db.schema
    .createIndex("gate_terms_by_salt")
    .on("gate_terms")
    .expression(sql`(terms ->> 'salt')`)
    .execute();

  await table("gate_uploads")
    .addColumn("job", "text", required)
    .addColumn("patch", "text", required)
    .addColumn("task", "text", required)
    .addColumn("agent", "text", required)
    .addColumn("actor", "text", required)
    .addPrimaryKeyConstraint("gate_uploads_pkey", ["job", "patch"])
    .execute();
  await index("gate_uploads", "agent", "task").execute();
  await index("gate_uploads", "actor", "task").execute();

  await table("gate_abandoned").addColumn("job", "text", primary).execute();
  await table("gate_runs")
    .addColumn("job", "text", required)
    .addColumn("run", "bigint", required)
    .addColumn("patch", "text", required)
    .addColumn("task", "text", required)
    .addColumn("agent", "text", required)
    .addColumn("worker", "text", required)
    .addColumn("started_at", "timestamptz", required)
    .addColumn("fault", "boolean")
    .addPrimaryKeyConstraint("gate_runs_pkey", ["job", "run"])
    .execute();
  await index("gate_runs", "agent", "started_at").execute();

  await table("gate_second_checks")
    .addColumn("id", "bigserial", primary)
    .addColumn("job", "text", required)
    .addColumn("receipt", "text", required)
    .addColumn("channel", "text", required)
    .addColumn("opinion", "text", required)
    .addColumn("verdict", "text", required)
    .addColumn("answered_at", "timestamptz", required)
    .execute();
  await index("gate_second_checks", "job").execute();

  // The primary keys of these three are the last word on "one for each job", whatever a policy or a race allows.
  await table("gate_payloads")
    .addColumn("job", "text", primary)
    .addColumn("payload", "bytea", required)
    .addColumn("certificate", "bigint", (column) => column.notNull().references("gate_certificates.id"))
    .execute();
  await table("gate_settlements")
    .addColumn("job", "text", (column) => column.primaryKey().references("gate_payloads.job"))
    .addColumn("settlement", "jsonb", required)
    .execute();
  await table("gate_receipts")
    .addColumn("job", "text", (column) => column.primaryKey().references("gate_payloads.job"))
    .addColumn("envelope", "jsonb", required)
    .addColumn("released", "text")
    .execute();

  for (const name of ["gate_second_checks", "gate_payloads", "gate_settlements"]) await makeAppendOnly(db, name);
}
