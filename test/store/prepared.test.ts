import { sql } from "kysely";
import { expect, test } from "vitest";
import type { Database } from "../../services/store/database.js";
import { testDatabase } from "../support/database.js";

const prepared = async (db: Database) =>
  (await sql<{ statement: string }>`select statement from pg_prepared_statements`.execute(db)).rows;

test("a connection prepares a statement once, and only so many", async () => {
  const { db } = await testDatabase();
  await db.connection().execute(async (one) => {
    for (const value of [1, 2])
      expect((await sql`select ${value}::int as n`.execute(one)).rows).toEqual([{ n: value }]);
    expect((await prepared(one)).filter(({ statement }) => statement.endsWith("as n"))).toHaveLength(1);
    for (let n = 0; n < 600; n++) {
      expect((await sql`select ${1}::int + ${sql.lit(n)} as sum`.execute(one)).rows).toEqual([{ sum: n + 1 }]);
    }
    expect((await prepared(one)).length).toBeLessThanOrEqual(500);
  });
});

test("a connection whose statement a migration has outdated is replaced", async () => {
  const { db } = await testDatabase();
  const read = sql`select * from notes where id = ${1}`;
  await db.connection().execute(async (one) => {
    await sql`create table notes as select 1 as id`.execute(one);
    await read.execute(one);
    await sql`alter table notes add column said text`.execute(one);
    await expect(read.execute(one)).rejects.toMatchObject({ code: "0A000" });
  });
  expect((await read.execute(db)).rows).toEqual([{ id: 1, said: null }]);
});
