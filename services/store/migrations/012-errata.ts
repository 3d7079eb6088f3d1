import { type Kysely, sql } from "kysely";
import { makeAppendOnly } from "./append-only.js";

export async function up(db: Kysely<unknown>): Promise<void> {
  await db.schema
    .createTable("gate_errata")
    .addColumn("id", "text", (column) => column.primaryKey())
    .addColumn("task", "text", (column) => column.notNull())
    .addColumn("job", "text")
    .addColumn("receipt", "text")
    .addColumn("source", "text", (column) => column.notNull())
    .addColumn("envelope", "jsonb", (column) => column.notNull())
    .addColumn("certificate", "bigint", (column) => column.notNull().references("gate_certificates.id"))
    .execute();
  for (const column of ["task", "job", "receipt"]) {
    await db.schema.createIndex(`gate_errata_by_${column}`).on("gate_errata").column(column).execute();
  }
  await makeAppendOnly(db, "gate_errata");

  await db.schema
    .createIndex("gate_settlements_by_receipt")
    .on("gate_settlements")
    .expression(sql`(settlement ->> 'receipt')`)
    .execute();
  await db.schema
    .createIndex("jobs_by_decision")
    .on("jobs")
    .column("seq")
    .where(sql.ref("decision"), "is not", null)
    .execute();
}
