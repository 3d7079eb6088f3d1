import { readJsonFile } from "../../verifier-js/encoding/read-json-file.js";
import { type JournalProof, journalProofShape, MAX_LAST_GOOD_PROOFS } from "../../verifier-js/format/journal-proof.js";
import { type ReceiptFile, receiptFileShape } from "../../verifier-js/format/receipt-file.js";
import { requireShape } from "../../verifier-js/format/shape.js";
import { verifyReceipt } from "../../verifier-js/index.js";
import { parseEntry } from "../../verifier-js/journal/entry.js";
import { leafHash, type TreeHead, verifyInclusion } from "../../verifier-js/journal/merkle.js";
import { HINTS, Rejection } from "../../verifier-js/rejection.js";
import type { InstalledList } from "../signing/keys/key-store.js";
import type { Database } from "../store/database.js";
import { Refusal } from "../verdict/diagnostic.js";
import { proveEntry } from "./prove-entry.js";
import { latestCheckpoint, latestCosigned } from "./stored-checkpoints.js";

/** A receipt with terms. It has not been verified: one whose key was stolen cannot be until it has its new proof. */
export interface JournalledReceipt {
  readonly file: ReceiptFile;
  readonly proof: JournalProof;
  readonly index: number;
}

export function parseJournalled(content: Uint8Array): JournalledReceipt {
  try {
    const what = "The receipt";
    const file = requireShape(receiptFileShape, readJsonFile(content, what), "RECEIPT_MALFORMED", what);
    const proof = file.journal && requireShape(journalProofShape, file.journal, "RECEIPT_MALFORMED", "Its proof");
    const entry = proof && parseEntry(Buffer.from(proof.entry));
    if (proof && entry) return { file, proof, index: entry.index };
  } catch (error) {
    throw error instanceof Rejection ? new Refusal(error.code, error.message, { hint: HINTS[error.code] }) : error;
  }
  const hint = "Only the service's receipts have one. Those of `fixbond check` do not.";
  throw new Refusal("RECEIPT_NOT_JOURNALLED", "The receipt holds no entry of a journal.", { hint });
}

/** The receipt with a proof that a key's last good checkpoint includes it. Nothing that was signed changes. */
export async function withLastGoodProof(
  { file, proof, index }: JournalledReceipt,
  tree: TreeHead,
  pathOf: (index: number, size: number) => Promise<string[]>,
): Promise<ReceiptFile> {
  if (index >= tree.size) {
    const message = `The receipt is entry ${index}, and the checkpoint has only ${tree.size} entries.`;
    const hint = "A receipt that is later than the last good checkpoint cannot be saved by it.";
    throw new Refusal("RECEIPT_AFTER_CHECKPOINT", message, { hint });
  }
  const path = await pathOf(index, tree.size);
  if (!verifyInclusion(leafHash(Buffer.from(proof.entry)), index, path, tree)) throw notInJournal();
  const others = (proof.lastGoodProofs ?? []).filter((other) => other.join() !== path.join());
  return { ...file, journal: { ...proof, lastGoodProofs: [...others, path].slice(-MAX_LAST_GOOD_PROOFS) } };
}

/** The receipt under the newest checkpoint, a cosigned one if any includes it, and with the list that names its keys. */
export async function withNewestProof(
  db: Database,
  { file, proof, index }: JournalledReceipt,
  { root, envelope }: InstalledList,
): Promise<ReceiptFile> {
  const checkpoint = [await latestCosigned(db), await latestCheckpoint(db)].find((one) => one && one.size > index);
  const fresh = checkpoint && (await proveEntry(db, index, checkpoint));
  if (fresh?.entry !== proof.entry) throw notInJournal();
  const refreshed = { ...file, keyList: envelope, journal: { ...proof, ...fresh } };
  const result = verifyReceipt(JSON.stringify(refreshed), { root });
  if (!result.valid) throw new Refusal(result.code, result.message, { hint: result.hint });
  return refreshed;
}

function notInJournal(): Refusal {
  return new Refusal(
    "RECEIPT_NOT_IN_JOURNAL",
    "The journal does not lead from the receipt's entry to the checkpoint.",
    {
      hint: "Check that the receipt, the checkpoint and the entries are all of one journal, and that the entries reach that far.",
    },
  );
}
