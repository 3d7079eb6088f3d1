import { existsSync } from "node:fs";
import { mkdtemp, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { Journal } from "../../journal/journal.js";
import { syncToDisk } from "../../signing/keys/private-file.js";
import type { Database } from "../../store/database.js";
import { loadDatabase } from "../../store/dump.js";
import { migrate, requireUtf8 } from "../../store/migrate.js";
import { reachStore } from "../../store/open-store.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { LOCAL_OPERATOR } from "../accounts/record-change.js";
import { DUMP, FOLDERS } from "./contents.js";
import type { Place } from "./make-backup.js";
import { unpackBackup } from "./unpack-backup.js";

export interface Restored {
  readonly madeAt: string;
  /** How many entries the backup's journal had. Any later checkpoint of the old service is of another history. */
  readonly journalSize: number;
  readonly liveJobs: number;
}

/** Restores into a data folder and a database that no service has used. */
export async function restoreBackup({ home, databaseUrl, clock, signal }: Place, path: string): Promise<Restored> {
  const taken = FOLDERS.find((name) => existsSync(join(home, name)));
  if (taken) throw notEmpty(`${join(home, taken)} exists`, "Set FIXBOND_HOME to a new folder.");
  const draft = await mkdtemp(join(home, "restore-"));
  try {
    const { madeAt } = await unpackBackup(path, draft);
    const store = await reachStore(home, databaseUrl);
    try {
      await requireUtf8(store.db);
      const tables = await store.db.introspection.getTables({ withInternalKyselyTables: true });
      if (tables.some(({ isView }) => !isView))
        throw notEmpty("the database has tables", "Use a new database, or for the private one a new FIXBOND_HOME.");
      await loadDatabase(store, join(draft, DUMP), signal);
      await migrate(store.db);
      const counts = await markRestored(store.db, madeAt, clock);
      for (const name of FOLDERS) if (existsSync(join(draft, name))) await rename(join(draft, name), join(home, name));
      await syncToDisk(home);
      return { madeAt, ...counts };
    } finally {
      await store.close();
    }
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

/** The gate then fails none of these jobs for a missing patch, and the journal says where its history was taken up. */
function markRestored(db: Database, madeAt: string, clock: () => Date): Promise<Omit<Restored, "madeAt">> {
  return db.transaction().execute(async (tx) => {
    await tx.updateTable("gate_terms").set({ restored: true }).execute();
    const live = await tx.selectFrom("jobs").select("id").where("deadline", "is not", null).execute();
    const { index } = await new Journal(db, clock).appendIn(tx, {
      ...{ event_type: "restore", actor_id: LOCAL_OPERATOR.name, action_type: "backup.restore", decision: "allow" },
      parameters: { madeAt },
    });
    return { journalSize: index, liveJobs: live.length };
  });
}

const notEmpty = (why: string, hint: string): Refusal =>
  new Refusal("RESTORE_NOT_EMPTY", `A backup is restored over nothing, and ${why}.`, { hint });
