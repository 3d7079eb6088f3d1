import { type Migration, Migrator, sql } from "kysely";
import { HostError } from "../../sandbox/host-error.js";
import type { Database } from "./database.js";
import { lockUntilEnd } from "./lock-until-end.js";
import { MIGRATIONS } from "./migrations/index.js";

/** Applies the migrations that the database lacks, all or none. Any number of processes may do so at once. */
export async function migrate(db: Database, migrations: Record<string, Migration> = MIGRATIONS): Promise<void> {
  await requireUtf8(db);
  if (await isCurrent(db, migrations)) return;
  // The migrator has a lock of its own, but makes its tables before it takes it.
  await db.transaction().execute(async (holder) => {
    await lockUntilEnd(holder, "migrations");
    if (await isCurrent(db, migrations)) return;
    const provider = { getMigrations: () => Promise.resolve(migrations) };
    const { error } = await new Migrator({ db, provider }).migrateToLatest();
    if (error === undefined) return;
    const message = `Cannot bring the database's schema up to date: ${(error as Error).message}.`;
    const hint = "No migration was applied. Give fixbond a database of its own, in which its user may create tables.";
    throw new HostError("MIGRATION_FAILED", message, hint, { cause: error });
  });
}

async function isCurrent(db: Database, migrations: Record<string, Migration>): Promise<boolean> {
  const table = await sql<{ name: string | null }>`select to_regclass('kysely_migration') as name`.execute(db);
  if (!table.rows[0]?.name) return false;
  const { rows } = await sql<{ name: string }>`select name from kysely_migration`.execute(db);
  const unknown = rows.find(({ name }) => !Object.hasOwn(migrations, name));
  if (unknown) {
    const message = `The database is from a newer fixbond: it has the migration ${unknown.name}.`;
    throw new HostError("DATABASE_TOO_NEW", message, "Upgrade fixbond. The database was not changed.");
  }
  return rows.length === Object.keys(migrations).length;
}

/** Stored text is hashed and signed, so it has to come back as it went in. */
export async function requireUtf8(db: Database): Promise<void> {
  const { rows } = await sql<{ server_encoding: string }>`show server_encoding`.execute(db);
  const encoding = rows[0]?.server_encoding;
  if (encoding === "UTF8") return;
  const hint = "Create it with `createdb --encoding UTF8 --template template0`.";
  throw new HostError("DATABASE_NOT_UTF8", `The database's encoding is ${encoding}, not UTF8.`, hint);
}
