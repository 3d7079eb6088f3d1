import { bytesToHex, hexToBytes } from "@noble/hashes/utils.js";
import type { Domain } from "../crypto/eip712.js";
import { recoverKey } from "../crypto/secp256k1.js";
import type { ListedKey } from "../format/key-list.js";
import type { ServiceMembers } from "../format/service-members.js";
import { type Settlement, verdictDigest, type VerdictMessage } from "../format/settlement.js";
import type { Statement } from "../format/statement.js";
import { jobId } from "../format/terms.js";
import { Rejection } from "../rejection.js";

/** The one message that says the same as a statement. */
export function verdictMessageOf(
  { subject, predicate }: Statement,
  { terms, payee }: ServiceMembers,
  id: string,
): VerdictMessage {
  return { job: jobId(terms), patch: subject[0].digest.sha256, payee, verdict: predicate.verdict, receipt: id };
}

/** Requires that the contract is told what the payload says. Returns the listed key that told it. */
export function checkSettlement(
  settlement: Settlement,
  expected: VerdictMessage,
  domain: Domain,
  keys: readonly ListedKey[],
): ListedKey {
  const other = (Object.keys(expected) as (keyof VerdictMessage)[]).find((name) => settlement[name] !== expected[name]);
  if (other) {
    throw new Rejection("SETTLEMENT_CONTRADICTS_RECEIPT", `The settlement names another ${other} than the receipt.`);
  }
  const signer = recoverKey(hexToBytes(settlement.signature), hexToBytes(verdictDigest(domain, expected)));
  const publicKey = signer && bytesToHex(signer);
  const key = keys.find(
    (one) => one.role === "settlement" && one.algorithm === "secp256k1" && one.publicKey === publicKey,
  );
  if (key) return key;
  throw new Rejection("SETTLEMENT_SIGNATURE_INVALID", "No listed settlement key signed this settlement.");
}
