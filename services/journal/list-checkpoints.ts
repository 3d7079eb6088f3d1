import { sql } from "kysely";
import { formatNote } from "../../verifier-js/journal/signed-note.js";
import type { Database } from "../store/database.js";
import { checkpointAt } from "./stored-checkpoints.js";

export interface ListedCheckpoint {
  readonly size: number;
  /** With every signature and cosignature that it has so far. */
  readonly note: string;
  readonly signedAt: Date;
}

/** Up to `limit` checkpoints that are smaller than `below`, largest first. */
export async function listCheckpoints(db: Database, below: number, limit: number): Promise<ListedCheckpoint[]> {
  const rows = await db
    .selectFrom("journal_checkpoints")
    .select((row) => ["size", row.fn.min("signed_at").as("signedAt")])
    .where(sql<boolean>`size < ${below}`)
    .groupBy("size")
    .orderBy("size", "desc")
    .limit(limit)
    .execute();
  const listed: ListedCheckpoint[] = [];
  // In turn, so that one reader takes one of the pool's connections.
  for (const { size, signedAt } of rows) {
    const checkpoint = await checkpointAt(db, Number(size));
    if (checkpoint) listed.push({ size: checkpoint.size, note: formatNote(checkpoint.note), signedAt });
  }
  return listed;
}
