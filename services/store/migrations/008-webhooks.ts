import { type Kysely, sql } from "kysely";

export async function up(db: Kysely<unknown>): Promise<void> {
  await db.schema
    .createTable("webhooks")
    .addColumn("id", "uuid", (column) => column.primaryKey())
    .addColumn("account", "text", (column) => column.notNull().references("accounts.name"))
    .addColumn("session", "text", (column) => column.notNull())
    .addColumn("events", sql`text[]`, (column) => column.notNull())
    .addColumn("target", "bytea", (column) => column.notNull())
    .addColumn("created_at", "timestamptz", (column) => column.notNull())
    .addColumn("leased_until", "timestamptz", (column) => column.notNull().defaultTo(sql`now()`))
    .addColumn("removed_at", "timestamptz")
    .execute();
  await db.schema.createIndex("webhooks_by_account").on("webhooks").column("account").execute();

  await db.schema
    .createTable("webhook_deliveries")
    .addColumn("id", "text", (column) => column.primaryKey())
    .addColumn("position", "bigserial")
    .addColumn("webhook", "uuid", (column) => column.notNull().references("webhooks.id").onDelete("cascade"))
    .addColumn("event", "text", (column) => column.notNull())
    .addColumn("body", "text", (column) => column.notNull())
    .addColumn("state", "text", (column) => column.notNull().defaultTo("pending"))
    .addColumn("attempts", "integer", (column) => column.notNull().defaultTo(0))
    .addColumn("last_result", "text")
    .addColumn("created_at", "timestamptz", (column) => column.notNull())
    .addColumn("due_at", "timestamptz", (column) => column.notNull())
    .execute();
  const index = (name: string) => db.schema.createIndex(`webhook_deliveries_${name}`).on("webhook_deliveries");
  await index("by_webhook").columns(["webhook", "position"]).execute();
  await index("by_age").column("created_at").execute();
  await index("pending").columns(["webhook", "due_at"]).where(sql.ref("state"), "=", "pending").execute();
}
