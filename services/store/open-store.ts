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
  if (url) return migrated(url);
  const server = await joinPrivateServer(home);
  try {
    const store = await migrated(server.url, server.ensureRunning);
    return { ...store, close: () => store.close().finally(server.leave) };
  } catch (error) {
    await server.leave();
    throw error;
  }
}

async function migrated(url: string, revive?: () => Promise<void>): Promise<Store> {
  const db = connect(url, revive);
  try {
    await migrate(db);
  } catch (error) {
    await db.destroy();
    throw error;
  }
  return { db, url, close: () => db.destroy() };
}
