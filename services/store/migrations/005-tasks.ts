import { type Kysely, sql } from "kysely";

export async function up(db: Kysely<unknown>): Promise<void> {
  await db.schema
    .createTable("task_store")
    .addColumn("single", "boolean", (column) =>
      column
        .primaryKey()
        .defaultTo(true)
        .check(sql`single`),
    )
    .addColumn("fingerprint", "text", (column) => column.notNull())
    .execute();

  await db.schema
    .createTable("task_keys")
    .addColumn("upload", "text", (column) => column.primaryKey().references("gate_tasks.upload"))
    .addColumn("wrapped", "bytea", (column) => column.notNull())
    .execute();

  await db.schema
    .createTable("task_secrets")
    .addColumn("upload", "text", (column) => column.notNull().references("task_keys.upload").onDelete("cascade"))
    .addColumn("name", "text", (column) => column.notNull())
    .addColumn("chunk", "integer", (column) => column.notNull())
    .addColumn("last", "boolean", (column) => column.notNull())
    .addColumn("content", "bytea", (column) => column.notNull())
    .addPrimaryKeyConstraint("task_secrets_pkey", ["upload", "name", "chunk"])
    .execute();
  // Ciphertext does not compress.
  await sql`alter table task_secrets alter column content set storage external`.execute(db);

  await db.schema
    .createTable("task_summaries")
    .addColumn("task", "text", (column) => column.primaryKey())
    .addColumn("content", "bytea", (column) => column.notNull())
    .execute();
}
