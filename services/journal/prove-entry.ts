import type { JournalProof } from "../../verifier-js/format/journal-proof.js";
import type { SignedCheckpoint } from "../../verifier-js/journal/checkpoint.js";
import { formatNote } from "../../verifier-js/journal/signed-note.js";
import type { Database } from "../store/database.js";
import { readPage } from "./read-entries.js";
import { inclusionProof } from "./tree/stored-tree.js";

/** A receipt's `journal` member: `proveEntry(db, entry.index, await signCheckpoint(db, signer, now))`. */
export async function proveEntry(db: Database, index: number, checkpoint: SignedCheckpoint): Promise<JournalProof> {
  const inclusion = await inclusionProof(db, index, checkpoint.size);
  const [entry] = await readPage(db, index, 1);
  if (entry?.index !== index) throw new Error(`The journal has no entry ${index}.`);
  return { entry: entry.text, inclusion, checkpoint: formatNote(checkpoint.note) };
}
