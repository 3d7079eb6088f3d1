import { digest, unicode } from "./scalars.js";
import { array, closedObject, type TypeOf } from "./shape.js";

export const MAX_LAST_GOOD_PROOFS = 8;

const path = array(digest, 0, 64);

// Nothing here is a number, since parsers differ on `1.0`. The index is the entry's, and the size the checkpoint's.
export const journalProofShape = closedObject(
  { entry: unicode(65_536), inclusion: path, checkpoint: unicode(65_536) },
  { lastGoodProofs: array(path, 1, MAX_LAST_GOOD_PROOFS) },
);

/** Shows that the gate's decision to sign a receipt is in the journal. */
export type JournalProof = TypeOf<typeof journalProofShape>;
