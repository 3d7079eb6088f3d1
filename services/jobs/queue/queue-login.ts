import { createHash, randomBytes } from "node:crypto";
import { sql } from "kysely";
import pg from "pg";
import { HostError } from "../../../sandbox/host-error.js";
import { connect } from "../../store/connect.js";
import type { Transaction } from "../../store/database.js";
import { lockUntilEnd } from "../../store/lock-until-end.js";
import { QUEUE_SCHEMA } from "./back-end.js";
import type {} from "./tables.js";

const INSUFFICIENT_PRIVILEGE = "42501";

/** A URL of the same database for a role that can use BullMQ's tables and no others. Open the queue first. */
export async function queueLogin(databaseUrl: string): Promise<string> {
  const db = connect(databaseUrl);
  try {
    return withLogin(databaseUrl.trim(), await db.transaction().execute(ensureRole));
  } catch (error) {
    if (!(error instanceof pg.DatabaseError && error.code === INSUFFICIENT_PRIVILEGE)) throw error;
    const hint = "Set REDIS_URL, or give the user in DATABASE_URL the attribute CREATEROLE.";
    throw new HostError("QUEUE_ROLE_REFUSED", `Cannot make the worker's database role: ${error.message}.`, hint);
  } finally {
    await db.destroy();
  }
}

/** Roles belong to the server and not to a backup, so this is done at every start. */
async function ensureRole(trx: Transaction): Promise<{ role: string; password: string }> {
  await lockUntilEnd(trx, "queue role");
  const database = await trx.selectNoFrom(sql<string>`current_database()`.as("name")).executeTakeFirstOrThrow();
  const role = `fixbond_queue_${createHash("sha256").update(database.name).digest("hex").slice(0, 12)}`;
  const login = await trx
    .insertInto("queue_logins")
    .values({ role, password: randomBytes(24).toString("hex") })
    .onConflict((conflict) => conflict.column("role").doUpdateSet({ role }))
    .returningAll()
    .executeTakeFirstOrThrow();
  const [name, schema] = [sql.id(role), sql.id(QUEUE_SCHEMA)];
  const { rows } = await sql`select from pg_roles where rolname = ${role}`.execute(trx);
  if (rows.length === 0) await sql`create role ${name}`.execute(trx);
  await sql`alter role ${name} login password ${sql.lit(login.password)}`.execute(trx);
  await sql`grant connect on database ${sql.id(database.name)} to ${name}`.execute(trx);
  await sql`grant usage on schema ${schema} to ${name}`.execute(trx);
  await sql`grant select, insert, update, delete on all tables in schema ${schema} to ${name}`.execute(trx);
  await sql`grant usage on all sequences in schema ${schema} to ${name}`.execute(trx);
  return login;
}

/** `URL` cannot do this: it refuses a user without a host, which is how a socket is named. */
function withLogin(url: string, { role, password }: { role: string; password: string }): string {
  const [, place, query] = /^[a-z]+:\/\/(?:[^/?]*@)?([^?]*)\??(.*)$/s.exec(url) ?? [];
  const parameters = new URLSearchParams(query);
  for (const secret of ["user", "password", "passfile", "sslcert", "sslkey", "sslpassword"]) parameters.delete(secret);
  return `postgresql://${role}:${password}@${place}?${parameters.toString()}`;
}
