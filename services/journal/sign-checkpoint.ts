import { HostError } from "../../sandbox/host-error.js";
import { checkpointText, type SignedCheckpoint } from "../../verifier-js/journal/checkpoint.js";
import { verifyConsistency, type TreeHead } from "../../verifier-js/journal/merkle.js";
import { formatNote, isSignedBy, noteKeyId, SIGNATURE } from "../../verifier-js/journal/signed-note.js";
import type { Signer } from "../signing/signers/signer.js";
import type { Database } from "../store/database.js";
import { latestCheckpoint } from "./stored-checkpoints.js";
import { consistencyProof, journalSize, treeHead } from "./tree/stored-tree.js";

/** What `openJournalSigner` gives. */
export interface LogSigner {
  readonly origin: string;
  readonly signer: Signer;
}

/** Signs and stores a checkpoint of all that is committed, unless this key has signed that one already. */
export async function signCheckpoint(
  db: Database,
  { origin, signer }: LogSigner,
  now: Date,
): Promise<SignedCheckpoint> {
  // A transaction sees entries that may yet be rolled back, and to sign those would fork the journal.
  if (db.isTransaction) throw new Error("A checkpoint cannot be signed inside a transaction.");
  const latest = await latestCheckpoint(db);
  const head = await treeHead(db, await journalSize(db));
  if (latest) await requireSuccessor(db, latest, origin, head);
  const key = { name: origin, publicKey: signer.key.publicKey };
  if (latest?.size === head.size && isSignedBy(latest.note, key)) return latest;

  const text = checkpointText({ origin, ...head });
  const signature = await signer.sign(Buffer.from(text));
  const note = { text, signatures: [{ name: origin, keyId: noteKeyId(key, SIGNATURE), signature }] };
  if (!isSignedBy(note, key)) {
    throw new HostError("SIGNER_FAILED", "The journal's signer gave a bad signature.", "Check its signing command.");
  }
  await db
    .insertInto("journal_checkpoints")
    .values({ size: head.size, public_key: key.publicKey, note: formatNote(note), signed_at: now })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  return { origin, ...head, note };
}

async function requireSuccessor(db: Database, latest: SignedCheckpoint, origin: string, head: TreeHead): Promise<void> {
  if (latest.origin !== origin) {
    const message = `This database holds the journal ${latest.origin}, but the key is for ${origin}.`;
    const hint = "Use the data folder that belongs to this database, or issue a journal key with that name.";
    throw new HostError("JOURNAL_ORIGIN_WRONG", message, hint);
  }
  if (latest.size === 0) return;
  if (latest.size <= head.size && verifyConsistency(latest, head, await consistencyProof(db, latest.size, head.size)))
    return;
  const message = `The journal no longer extends its checkpoint of size ${latest.size}, so no new one was signed.`;
  const hint = "Find the damage with `fixbond journal export` and `fixbond journal verify`, and restore a backup.";
  throw new HostError("JOURNAL_DAMAGED", message, hint);
}
