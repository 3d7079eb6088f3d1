import { type Kysely, sql } from "kysely";

/** Makes the database refuse UPDATE, DELETE and TRUNCATE on a table. It needs the function that 001 creates. */
export async function makeAppendOnly(db: Kysely<unknown>, table: string): Promise<void> {
  await sql`create trigger append_only before update or delete or truncate on ${sql.table(table)}
    for each statement execute function refuse_change()`.execute(db);
  // An ordinary trigger sleeps while session_replication_role is replica.
  await sql`alter table ${sql.table(table)} enable always trigger append_only`.execute(db);
}
