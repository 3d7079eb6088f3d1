import type { Database } from "../../store/database.js";

/** Runs work on the database that the environment names, and closes it. */
export async function withDatabase<T>(home: string, work: (db: Database) => Promise<T>): Promise<T> {
  const { openStore } = await import("../../store/open-store.js");
  const store = await openStore(home, process.env.DATABASE_URL);
  try {
    return await work(store.db);
  } finally {
    await store.close();
  }
}
