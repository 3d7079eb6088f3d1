import { canonicalBytes } from "../../verifier-js/encoding/canonical-json.js";
import type { ReceiptFile } from "../../verifier-js/format/receipt-file.js";
import { PAYLOAD_TYPE } from "../../verifier-js/format/statement.js";
import { verifyReceipt } from "../../verifier-js/index.js";
import type { Judgement } from "../verdict/judging/judgement.js";
import { openLocalSigner } from "./keys/open-local-signer.js";
import { makeStatement } from "./make-statement.js";
import { signEnvelope } from "./sign-envelope.js";

export interface IssuedReceipt {
  readonly id: string;
  /** The content of the receipt's file. */
  readonly text: string;
}

/** Signs a judgement with this host's local key. Such a receipt has no terms, and cannot move money. */
export async function issueLocalReceipt(home: string, judgement: Judgement, now = new Date()): Promise<IssuedReceipt> {
  const { trust, signer } = await openLocalSigner(home, now);
  const envelope = await signEnvelope(signer, PAYLOAD_TYPE, canonicalBytes(makeStatement(judgement, now)));
  const file: ReceiptFile = { envelope, keyList: trust.envelope };
  const text = `${JSON.stringify(file, null, 2)}\n`;
  const result = verifyReceipt(text, { root: trust.root });
  if (!result.valid) throw new Error(`The new receipt was withheld, as it does not verify. ${result.message}`);
  return { id: result.id, text };
}
