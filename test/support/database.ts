import { randomBytes } from "node:crypto";
import pg from "pg";
import { inject, onTestFinished } from "vitest";
import { openStore, type Store } from "../../services/store/open-store.js";
import { joinPrivateServer } from "../../services/store/private-server/private-server.js";

/** A migrated database for the running test, dropped when the test ends. Its `url` serves as DATABASE_URL. */
export async function testDatabase(): Promise<Store> {
  const store = await freshDatabase();
  onTestFinished(store.close);
  return store;
}

/** The same for `beforeAll`. Call `close` in `afterAll`. */
export async function freshDatabase(): Promise<Store> {
  const { url, drop } = await emptyDatabase();
  const store = await openStore(inject("databaseServer").home, url);
  let closing: Promise<void> | undefined;
  return { ...store, close: () => (closing ??= store.close().then(drop)) };
}

/** A database without tables. `options` end its CREATE DATABASE. */
export async function emptyDatabase(options = ""): Promise<{ url: string; drop: () => Promise<void> }> {
  await (started ??= start());
  const name = `test_${randomBytes(8).toString("hex")}`;
  await administer(`create database ${name} ${options}`);
  const url = inject("databaseServer").url.replace("/postgres?", `/${name}?`);
  return { url, drop: () => administer(`drop database ${name} with (force)`) };
}

let started: Promise<void> | undefined;

async function start(): Promise<void> {
  const server = await joinPrivateServer(inject("databaseServer").home);
  await server.ensureRunning().finally(server.leave);
  // Tests of crashes have servers of their own. Here, flushing would only slow each CREATE and DROP DATABASE.
  await administer("alter system set fsync = off");
  await administer("select pg_reload_conf()");
}

async function administer(statement: string): Promise<void> {
  const client = new pg.Client(inject("databaseServer").url);
  await client.connect();
  await client.query(statement).finally(() => client.end());
}
