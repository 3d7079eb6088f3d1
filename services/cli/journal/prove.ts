import type { ReceiptFile } from "../../../verifier-js/format/receipt-file.js";
import { pathFromExport } from "../../journal/audit/path-from-export.js";
import {
  type JournalledReceipt,
  parseJournalled,
  withLastGoodProof,
  withNewestProof,
} from "../../journal/refresh-receipt.js";
import { inclusionProof, journalSize } from "../../journal/tree/stored-tree.js";
import { currentList } from "../../signing/keys/current-list.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { openHome } from "../home.js";
import { printJson } from "../output.js";
import { readFileStart } from "../verify/read-file-start.js";
import { readCheckpoint } from "./read-checkpoint.js";
import { readChunks, requireOneStdin } from "./read-chunks.js";
import { withDatabase } from "./with-database.js";
import { writeOut } from "./write-out.js";

export interface ProveOptions {
  readonly checkpoint?: string;
  readonly export?: string;
  readonly out?: string;
  readonly json?: true;
}

export async function prove(path: string, options: ProveOptions): Promise<void> {
  requireOneStdin(path, options.checkpoint, options.export);
  const receipt = parseJournalled(await readFileStart(path, "the receipt"));
  await writeOut([`${JSON.stringify(await refreshed(receipt, options), null, 2)}\n`], options.out);
  if (options.json && options.out !== undefined) printJson({ path: options.out, index: receipt.index });
}

async function refreshed(
  receipt: JournalledReceipt,
  { checkpoint, export: exported }: ProveOptions,
): Promise<ReceiptFile> {
  if (checkpoint === undefined) {
    if (exported !== undefined) throw new Refusal("USAGE", "--export needs --checkpoint.", { hint: "Give both." });
    const trust = await currentList(openHome(), new Date());
    return withDatabase(openHome(), (db) => withNewestProof(db, receipt, trust));
  }
  return withLastGoodProof(receipt, await readCheckpoint(checkpoint), (index, size) =>
    exported === undefined
      ? withDatabase(openHome(), async (db) => (size > (await journalSize(db)) ? [] : inclusionProof(db, index, size)))
      : pathFromExport(readChunks(exported), index, size),
  );
}
