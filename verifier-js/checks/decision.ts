import { hexToBytes } from "@noble/hashes/utils.js";
import { addressOf, recoverKey } from "../crypto/secp256k1.js";
import { type FileContent, readJsonFile } from "../encoding/read-json-file.js";
import { decisionDigest, decisionFileShape, decisionOf } from "../format/decision.js";
import { requireShape } from "../format/shape.js";
import { Rejection } from "../rejection.js";
import type { ServiceFacts, VerifiedDecision } from "../result.js";

/** Requires that the reviewer whom the receipt's terms name signed this decision about this receipt. */
export function checkDecision(content: FileContent, id: string, service: ServiceFacts | undefined): VerifiedDecision {
  const what = "The decision";
  const file = requireShape(decisionFileShape, readJsonFile(content, what), "DECISION_MALFORMED", what);
  if (!service) throw new Rejection("DECISION_MISMATCH", "The receipt has no terms, and no reviewer.");
  if (file.job !== service.job || file.receipt !== id) {
    throw new Rejection(
      "DECISION_MISMATCH",
      `The decision is about another ${file.job === service.job ? "receipt" : "job"}.`,
    );
  }
  const { reviewer } = service.terms;
  const signer = recoverKey(hexToBytes(file.signature), hexToBytes(decisionDigest(service.terms, decisionOf(file))));
  if (!signer || addressOf(signer) !== reviewer) {
    throw new Rejection(
      "DECISION_SIGNATURE_INVALID",
      `The decision is not signed by the key of the reviewer, ${reviewer}.`,
    );
  }
  return { outcome: file.outcome, reasonText: file.reasonText, reviewer };
}
