import { canonicalBytes } from "../../verifier-js/encoding/canonical-json.js";
import { PAYLOAD_TYPE } from "../../verifier-js/format/statement.js";
import type { Judgement } from "../verdict/judging/judgement.js";
import { openLocalSigner } from "./keys/open-local-signer.js";
import { makeStatement } from "./make-statement.js";
import { type IssuedReceipt, releaseReceipt } from "./release-receipt.js";
import { signEnvelope } from "./sign-envelope.js";

/** Signs a judgement with this host's local key. Such a receipt has no terms, and cannot move money. */
export async function issueLocalReceipt(home: string, judgement: Judgement, now = new Date()): Promise<IssuedReceipt> {
  const { trust, signer } = await openLocalSigner(home, now);
  const envelope = await signEnvelope(signer, PAYLOAD_TYPE, canonicalBytes(makeStatement(judgement, now)));
  return releaseReceipt({ envelope, keyList: trust.envelope }, trust.root);
}
