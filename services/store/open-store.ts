import { connect } from "./connect.js";
import type { Database } from "./database.js";
import { migrate } from "./migrate.js";
import { joinPrivateServer } from "./private-server/private-server.js";

export interface Store {
  readonly db: Database;
  /** For other clients of the same database. A private server's is good only while this store is open. */
  readonly url: string;
  close(): Promise<void>;
}

/** The database at `url` (DATABASE_URL), or else the private one in the data folder. Its schema is brought up to date. */
export async function openStore(home: string, url: string | undefined): Promise<Store> {
  const store = await reachStore(home, url);
  try {
    await migrate(store.db);
  } catch (error) {
    await store.close();
    throw error;
  }
  return store;
}

/** The same database, as it is. Its first query starts the private server. */
export async function reachStore(home: string, url: string | undefined): Promise<Store> {
  const server = url ? { url, ensureRunning: undefined, leave: undefined } : await joinPrivateServer(home);
  const db = connect(server.url, server.ensureRunning);
  return { db, url: server.url, close: () => db.destroy().finally(server.leave) };
}
