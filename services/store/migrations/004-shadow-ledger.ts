import { type Kysely, sql } from "kysely";
import { makeAppendOnly } from "./append-only.js";

export async function up(db: Kysely<unknown>): Promise<void> {
  await db.schema
    .createTable("shadow_ledger")
    .addColumn("sole", "boolean", (column) => column.primaryKey().check(sql`sole`))
    .addColumn("contract", "text", (column) => column.notNull())
    .addColumn("token", "text", (column) => column.notNull())
    .addColumn("symbol", "text", (column) => column.notNull())
    .addColumn("decimals", "integer", (column) => column.notNull())
    .addColumn("key_admin", "text", (column) => column.notNull())
    .addColumn("settlement_key", "text", (column) => column.notNull())
    .addColumn("revoked", sql`text[]`, (column) => column.notNull())
    .addColumn("changed_at", "bigint", (column) => column.notNull())
    .execute();

  await db.schema
    .createTable("shadow_jobs")
    .addColumn("id", "text", (column) => column.primaryKey())
    .addColumn("label", "text", (column) => column.notNull())
    .addColumn("job", "jsonb", (column) => column.notNull())
    .execute();

  await db.schema
    .createTable("shadow_credits")
    .addColumn("account", "text", (column) => column.primaryKey())
    .addColumn("amount", "numeric", (column) => column.notNull().check(sql`amount > 0`))
    .execute();

  await db.schema
    .createTable("shadow_events")
    .addColumn("id", "bigserial", (column) => column.primaryKey())
    .addColumn("change", "jsonb", (column) => column.notNull())
    .execute();

  await db.schema
    .createTable("shadow_calls")
    .addColumn("caller", "text", (column) => column.notNull())
    .addColumn("key", "text", (column) => column.notNull())
    .addColumn("digest", "text", (column) => column.notNull())
    .addColumn("result", "jsonb", (column) => column.notNull())
    .addPrimaryKeyConstraint("shadow_calls_pkey", ["caller", "key"])
    .execute();

  await db.schema
    .createTable("shadow_invoice_lines")
    .addColumn("line", "bigserial", (column) => column.primaryKey())
    .addColumn("settled_at", "timestamptz", (column) => column.notNull())
    .addColumn("job", "text", (column) => column.notNull().references("shadow_jobs.id"))
    .addColumn("outcome", "text", (column) => column.notNull())
    .addColumn("item", "text", (column) => column.notNull())
    .addColumn("payer", "text", (column) => column.notNull())
    .addColumn("payee", "text", (column) => column.notNull())
    .addColumn("amount", "numeric", (column) => column.notNull())
    .addUniqueConstraint("shadow_invoice_lines_once", ["job", "item"])
    .execute();

  // A query's snapshot is older than a lock that it waits for. In a function, each statement has one of its own.
  await sql`create function read_shadow_ledger(lock_name text, job_id text)
    returns table (revoked text[], changed_at bigint, read_at timestamptz, job jsonb) language plpgsql as $$
    begin
      perform pg_advisory_xact_lock(hashtextextended(lock_name, 0));
      return query select ledger.revoked, ledger.changed_at, clock_timestamp(), jobs.job
        from shadow_ledger ledger left join shadow_jobs jobs on jobs.id = job_id;
    end $$`.execute(db);

  for (const table of ["shadow_events", "shadow_calls", "shadow_invoice_lines"]) await makeAppendOnly(db, table);
}
