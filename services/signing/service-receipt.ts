import { verdictMessageOf } from "../../verifier-js/checks/settlement.js";
import { checkStatement } from "../../verifier-js/checks/statement.js";
import { checkTerms } from "../../verifier-js/checks/terms.js";
import { sha256Hex } from "../../verifier-js/crypto/sha256-hex.js";
import type { Envelope } from "../../verifier-js/format/envelope.js";
import type { JournalProof } from "../../verifier-js/format/journal-proof.js";
import { type Settlement, verdictDigest, type VerdictMessage } from "../../verifier-js/format/settlement.js";
import type { InstalledList } from "./keys/key-store.js";
import { type IssuedReceipt, releaseReceipt } from "./release-receipt.js";

/** What the settlement key must sign for a stored payload. `message.receipt` is the receipt's id. */
export function settlementFor(payload: Uint8Array): { message: VerdictMessage; digest: string } {
  const statement = checkStatement(payload);
  const members = checkTerms(statement.predicate);
  const message = verdictMessageOf(statement, members, sha256Hex(payload));
  return { message, digest: verdictDigest(members.terms, message) };
}

/** Joins a signed statement with its proof and its settlement. Throws unless the whole verifies. */
export function assembleServiceReceipt(
  { envelope, journal, settlement }: { envelope: Envelope; journal: JournalProof; settlement: Settlement },
  trust: Pick<InstalledList, "root" | "envelope">,
): IssuedReceipt {
  return releaseReceipt({ envelope, keyList: trust.envelope, journal, settlement }, trust.root);
}
