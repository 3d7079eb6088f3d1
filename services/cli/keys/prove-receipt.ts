import { readJsonFile } from "../../../verifier-js/encoding/read-json-file.js";
import type { JournalProof } from "../../../verifier-js/format/journal-proof.js";
import type { ReceiptFile } from "../../../verifier-js/format/receipt-file.js";
import { type VerificationResult, type Verified, verifyReceipt } from "../../../verifier-js/index.js";
import { inclusionProof } from "../../journal/tree/stored-tree.js";
import { currentList } from "../../signing/keys/current-list.js";
import { openStore } from "../../store/open-store.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { openHome } from "../home.js";
import { printJson } from "../output.js";
import { readFileStart } from "../verify/read-file-start.js";

const TOO_LATE = "No last good checkpoint includes it, so the patch must be judged again.";

/** Runs `fixbond keys prove`: prints a receipt with its proofs against the last good checkpoints of its stolen keys. */
export async function proveReceipt(path: string): Promise<void> {
  const home = openHome();
  const { root, list, envelope } = await currentList(home, new Date());
  const content = await readFileStart(path, "the receipt");
  // By its own list, which knows of no later theft.
  const { key, service } = requireValid(verifyReceipt(content, { root }), path);
  if (!service) {
    const hint = "Only the service's receipts are in the journal. Judge the patch again.";
    throw new Refusal("RECEIPT_WITHOUT_TERMS", "The receipt has no terms.", { hint, path });
  }
  const { index } = service.journal;
  const signers = list.keys.filter(({ id }) => [key.id, service.journal.key, service.settlement.key].includes(id));
  const sizes = new Set(signers.flatMap(({ lastGood }) => (lastGood && index < lastGood.size ? [lastGood.size] : [])));

  const file = readJsonFile(content, "The receipt") as ReceiptFile & { journal: JournalProof };
  const paths = await inclusionProofs(home, index, [...sizes]);
  const proven = paths.length === 0 ? file : { ...file, journal: { ...file.journal, lastGoodProofs: paths } };
  requireValid(verifyReceipt(JSON.stringify(proven), { root, keys: JSON.stringify(envelope) }), path);
  printJson(proven);
}

async function inclusionProofs(home: string, index: number, sizes: readonly number[]): Promise<string[][]> {
  if (sizes.length === 0) return [];
  const store = await openStore(home, process.env.DATABASE_URL);
  return Promise.all(sizes.map((size) => inclusionProof(store.db, index, size))).finally(() => store.close());
}

function requireValid(result: VerificationResult, path: string): Verified {
  if (result.valid) return result;
  throw new Refusal(result.code, result.message, {
    hint: result.code === "KEY_COMPROMISED" ? TOO_LATE : result.hint,
    path,
  });
}
