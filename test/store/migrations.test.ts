import { type Migration, sql } from "kysely";
import { expect, onTestFinished, test } from "vitest";
import { connect } from "../../services/store/connect.js";
import { migrate } from "../../services/store/migrate.js";
import { MIGRATIONS } from "../../services/store/migrations/index.js";
import { openStore } from "../../services/store/open-store.js";
import { emptyDatabase, testDatabase } from "../support/database.js";

const UNUSED_HOME = "/nonexistent";
const creating = (table: string): Migration => ({
  up: (db) => db.schema.createTable(table).addColumn("id", "integer").execute(),
});

test("eight first starts at once apply each migration once", async () => {
  const { url, drop } = await emptyDatabase();
  onTestFinished(drop);
  const stores = await Promise.all(Array.from({ length: 8 }, () => openStore(UNUSED_HOME, url)));
  const { rows } = await sql<{ name: string }>`select name from kysely_migration order by name`.execute(stores[0]!.db);
  await Promise.all(stores.map((store) => store.close()));
  expect(rows.map(({ name }) => name)).toEqual(Object.keys(MIGRATIONS).sort());
});

test("a database from a newer program is refused", async () => {
  const { db, url } = await testDatabase();
  await migrate(db, { ...MIGRATIONS, "999-later": creating("later") });
  await expect(openStore(UNUSED_HOME, url)).rejects.toMatchObject({
    code: "DATABASE_TOO_NEW",
    message: expect.stringContaining("999-later"),
  });
});

test("a failed migration takes those before it back", async () => {
  const { db } = await testDatabase();
  const broken = { ...MIGRATIONS, "998-good": creating("good"), "999-bad": creating("journal_entries") };
  await expect(migrate(db, broken)).rejects.toMatchObject({ code: "MIGRATION_FAILED" });
  expect((await sql`select to_regclass('good') as name`.execute(db)).rows).toEqual([{ name: null }]);
  await migrate(db);
});

test("a migration that is numbered before one already applied is refused", async () => {
  const { db } = await testDatabase();
  await expect(migrate(db, { "000-early": creating("early"), ...MIGRATIONS })).rejects.toMatchObject({
    code: "MIGRATION_FAILED",
    message: expect.stringContaining("000-early"),
  });
});

test("a database that would re-encode text is refused", async () => {
  const { url, drop } = await emptyDatabase("encoding 'LATIN1' template template0");
  onTestFinished(drop);
  await expect(openStore(UNUSED_HOME, url)).rejects.toMatchObject({ code: "DATABASE_NOT_UTF8" });
});

test.each(["mysql://me:hunter2@127.0.0.1/x", "host=127.0.0.1 password=hunter2", "postgres://me:hunter2@[bad/x"])(
  "the URL %s is refused without being shown",
  (url) => {
    const diagnostic = expect.objectContaining({ code: "DATABASE_URL_INVALID" });
    const message = expect.not.stringContaining("hunter2");
    expect(() => connect(url)).toThrow(expect.objectContaining({ diagnostic, message }));
  },
);

test("a database that is not there is named as the cause, without the password", async () => {
  const { url, drop } = await emptyDatabase();
  await drop();
  const error = await openStore(UNUSED_HOME, url.replace("@", ":hunter2@")).catch((thrown) => thrown);
  expect(error).toMatchObject({ code: "DATABASE_UNREACHABLE", message: expect.stringContaining("does not exist") });
  expect(error.message).not.toContain("hunter2");
});
