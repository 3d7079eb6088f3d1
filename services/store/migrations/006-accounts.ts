import type { Kysely } from "kysely";

export async function up(db: Kysely<unknown>): Promise<void> {
  await db.schema
    .createTable("accounts")
    .addColumn("name", "text", (column) => column.primaryKey())
    .addColumn("role", "text", (column) => column.notNull())
    .addColumn("session", "text")
    .addColumn("created_at", "timestamptz", (column) => column.notNull())
    .execute();
  await db.schema.createIndex("gate_accounts_by_address").on("gate_accounts").column("address").execute();

  await db.schema
    .createTable("tokens")
    .addColumn("id", "text", (column) => column.primaryKey())
    .addColumn("position", "bigserial")
    .addColumn("account", "text", (column) => column.notNull().references("accounts.name"))
    .addColumn("hash", "text", (column) => column.notNull().unique())
    .addColumn("label", "text")
    .addColumn("session", "text")
    .addColumn("created_at", "timestamptz", (column) => column.notNull())
    .addColumn("expires_at", "timestamptz")
    .addColumn("revoked_at", "timestamptz")
    .execute();
  await db.schema.createIndex("tokens_by_account").on("tokens").columns(["account", "position"]).execute();

  await db.schema
    .createTable("wallet_challenges")
    .addColumn("account", "text", (column) => column.primaryKey().references("accounts.name"))
    .addColumn("address", "text", (column) => column.notNull())
    .addColumn("message", "text", (column) => column.notNull())
    .addColumn("expires_at", "timestamptz", (column) => column.notNull())
    .addColumn("used_by", "text")
    .execute();

  await db.schema
    .createTable("idempotency_keys")
    .addColumn("id", "text", (column) => column.primaryKey())
    .addColumn("request", "text", (column) => column.notNull())
    .addColumn("session", "text", (column) => column.notNull())
    .addColumn("attempt", "text", (column) => column.notNull())
    .addColumn("leased_until", "timestamptz", (column) => column.notNull())
    .addColumn("answer", "bytea")
    .addColumn("expires_at", "timestamptz", (column) => column.notNull())
    .execute();
  await db.schema.createIndex("idempotency_keys_by_expiry").on("idempotency_keys").column("expires_at").execute();
}
