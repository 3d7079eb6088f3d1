import { type Kysely, sql } from "kysely";
import { makeAppendOnly } from "./append-only.js";

export async function up(db: Kysely<unknown>): Promise<void> {
  // The builder has no functions or triggers.
  await sql`create function refuse_change() returns trigger language plpgsql as
    $$ begin raise exception '% is append-only: % is refused', tg_table_name, tg_op; end $$`.execute(db);

  await db.schema
    .createTable("journal_entries")
    .addColumn("index", "bigint", (column) => column.primaryKey().check(sql`index >= 0`))
    .addColumn("entry", "text", (column) => column.notNull())
    .addColumn("nodes", "bytea", (column) => column.notNull())
    .execute();

  await db.schema
    .createTable("journal_checkpoints")
    .addColumn("size", "bigint", (column) => column.notNull())
    .addColumn("public_key", "text", (column) => column.notNull())
    .addColumn("note", "text", (column) => column.notNull())
    .addColumn("signed_at", "timestamptz", (column) => column.notNull())
    .addPrimaryKeyConstraint("journal_checkpoints_pkey", ["size", "public_key"])
    .execute();

  await db.schema
    .createTable("journal_cosignatures")
    .addColumn("size", "bigint", (column) => column.notNull())
    .addColumn("public_key", "text", (column) => column.notNull())
    .addColumn("line", "text", (column) => column.notNull())
    .addPrimaryKeyConstraint("journal_cosignatures_pkey", ["size", "public_key"])
    .execute();

  await db.schema
    .createTable("journal_witnesses")
    .addColumn("public_key", "text", (column) => column.primaryKey())
    .addColumn("asked_at", "timestamptz", (column) => column.notNull())
    .addColumn("cosigned_size", "bigint")
    .addColumn("cosigned_at", "timestamptz")
    .addColumn("problem_code", "text")
    .addColumn("problem", "text")
    .execute();

  for (const table of ["journal_entries", "journal_checkpoints", "journal_cosignatures"]) {
    await makeAppendOnly(db, table);
  }
}
