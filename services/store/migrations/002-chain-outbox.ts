import { type Kysely, sql } from "kysely";

export async function up(db: Kysely<unknown>): Promise<void> {
  await db.schema
    .createTable("chain_outbox")
    .addColumn("wallet", "text", (column) => column.notNull())
    .addColumn("key", "text", (column) => column.notNull())
    .addColumn("nonce", "bigint", (column) => column.notNull())
    .addColumn("finished", "boolean", (column) => column.notNull())
    .addColumn("entry", "jsonb", (column) => column.notNull())
    .addPrimaryKeyConstraint("chain_outbox_pkey", ["wallet", "key"])
    .execute();

  await db.schema
    .createIndex("chain_outbox_unfinished")
    .on("chain_outbox")
    .columns(["wallet", "nonce"])
    .where(sql.ref("finished"), "=", false)
    .execute();
}
