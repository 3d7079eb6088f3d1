import { sql } from "kysely";
import { HostError } from "../../sandbox/host-error.js";
import { parseCheckpoint, type SignedCheckpoint } from "../../verifier-js/journal/checkpoint.js";
import { MAX_SIGNATURES } from "../../verifier-js/journal/signed-note.js";
import type { Database } from "../store/database.js";
import type {} from "./tables.js";

/** The largest checkpoint, with every signature and cosignature that it has so far. */
export async function latestCheckpoint(db: Database): Promise<SignedCheckpoint | undefined> {
  const row = await db
    .selectFrom("journal_checkpoints")
    .select("size")
    .orderBy("size", "desc")
    .limit(1)
    .executeTakeFirst();
  return row && checkpointAt(db, Number(row.size));
}

/** The largest checkpoint that a witness has cosigned. */
export async function latestCosigned(db: Database): Promise<SignedCheckpoint | undefined> {
  const row = await db
    .selectFrom("journal_cosignatures")
    .select("size")
    .orderBy("size", "desc")
    .limit(1)
    .executeTakeFirst();
  return row && checkpointAt(db, Number(row.size));
}

export async function checkpointAt(db: Database, size: number): Promise<SignedCheckpoint | undefined> {
  const ofSize = sql<boolean>`size = ${size}`;
  const signed = await db
    .selectFrom("journal_checkpoints")
    .select("note")
    .where(ofSize)
    .orderBy("signed_at", "desc")
    .execute();
  const cosigned = await db.selectFrom("journal_cosignatures").select("line").where(ofSize).orderBy("line").execute();
  const [newest, ...others] = signed.map(({ note }) => note);
  if (newest === undefined) return undefined;
  // After a rotation, two keys may have signed the same text.
  const lines = [
    ...cosigned.map(({ line }) => line),
    ...others.map((note) => note.slice(note.lastIndexOf("\n\n") + 2)),
  ];
  const checkpoint = parseCheckpoint(newest + lines.slice(0, MAX_SIGNATURES - 1).join(""));
  if (checkpoint?.size === size) return checkpoint;
  throw new HostError("JOURNAL_DAMAGED", `The stored checkpoint of size ${size} is malformed.`, "Restore a backup.");
}
