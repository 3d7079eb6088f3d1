import type { ReceiptFile } from "../../verifier-js/format/receipt-file.js";
import { createVerifier } from "../../verifier-js/index.js";
import { remember } from "../../verifier-js/remember.js";

export interface IssuedReceipt {
  readonly id: string;
  /** The content of the receipt's file. */
  readonly text: string;
}

const verifierFor = remember((root: string) => createVerifier({ root }), String);

/** Writes a receipt out, and checks it as a stranger would before anyone else sees it. */
export function releaseReceipt(file: ReceiptFile, root: string): IssuedReceipt {
  const text = `${JSON.stringify(file, null, 2)}\n`;
  const result = verifierFor(root)(text);
  if (!result.valid) throw new Error(`The new receipt was withheld, as it does not verify. ${result.message}`);
  return { id: result.id, text };
}
