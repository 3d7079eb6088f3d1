import { checkDecision } from "./checks/decision.js";
import { checkErrata } from "./checks/errata.js";
import { checkExpectations, type Expectations } from "./checks/expectations.js";
import { checkKeyList, checkKeyListFile, checkRoot, checkSuccession } from "./checks/key-list.js";
import { checkService } from "./checks/service.js";
import { checkAuthority, checkSignature } from "./checks/signer.js";
import { checkStatement } from "./checks/statement.js";
import { checkNothingAttached, claimsTerms } from "./checks/terms.js";
import { checkVerdict } from "./checks/verdict.js";
import { formatPublicKey, signatureCheck } from "./crypto/public-key.js";
import { sha256Hex } from "./crypto/sha256-hex.js";
import { type FileContent, readJsonFile } from "./encoding/read-json-file.js";
import { type Envelope, openEnvelope } from "./format/envelope.js";
import { receiptFileShape } from "./format/receipt-file.js";
import { requireShape } from "./format/shape.js";
import { PAYLOAD_TYPE } from "./format/statement.js";
import { HINTS, Rejection } from "./rejection.js";
import { once, remember } from "./remember.js";
import type { VerificationResult } from "./result.js";

export interface Trust {
  /** The line that `fixbond keys root` prints. It is all that is trusted. */
  readonly root: string;
  /** A key list at least as new as those in the receipts. It prevails over them. */
  readonly keys?: FileContent | undefined;
}

/** Gives a result for any receipt, however broken. It reads no clock, file or network. */
export type Verifier = (receipt: FileContent, expectations?: Expectations) => VerificationResult;

export function verifyReceipt(receipt: FileContent, options: Trust & Expectations): VerificationResult {
  return createVerifier(options)(receipt, options);
}

/** For many receipts: the root, each key list and each key are checked only once. */
export function createVerifier({ root: rootText, keys }: Trust): Verifier {
  // Checked on first use, so that a bad root or list becomes a result like any other failure.
  const root = once(() => checkRoot(rootText));
  const givenList = once(() => (keys === undefined ? undefined : checkKeyListFile(keys, root(), "The given key list")));
  const embeddedList = remember(
    (envelope: Envelope) => checkKeyList(envelope, root(), "The receipt's key list"),
    (envelope) => JSON.stringify(envelope),
  );
  const checkOf = remember(signatureCheck, formatPublicKey);

  // The order of these steps is part of the format: docs/receipts.md numbers them.
  return (receipt, expectations = {}) => {
    let development: boolean | null = null;
    try {
      root();
      const what = "The receipt";
      const file = requireShape(receiptFileShape, readJsonFile(receipt, what), "RECEIPT_MALFORMED", what);
      const embedded = embeddedList(file.keyList);
      development = embedded.list.development;
      const prevailing = givenList() ?? embedded;
      checkSuccession(embedded, prevailing);
      development ||= prevailing.list.development;

      const envelope = openEnvelope(file.envelope, PAYLOAD_TYPE, what);
      const key = checkSignature(envelope, prevailing.list, checkOf);
      const statement = checkStatement(envelope.payload);
      const { predicate } = statement;
      checkAuthority(key, embedded.list, claimsTerms(predicate) ? "service" : "local", predicate.issuedAt);
      const id = sha256Hex(envelope.payload);
      const service = claimsTerms(predicate) ? checkService(file, { id, statement, key }, prevailing.list) : undefined;
      if (!service) checkNothingAttached(file);
      checkVerdict(predicate);
      checkExpectations(statement, expectations);
      const decision =
        expectations.decision === undefined ? undefined : checkDecision(expectations.decision, id, service);
      const lists = { known: prevailing, check: embeddedList };
      const errata =
        expectations.errata === undefined
          ? {}
          : checkErrata(expectations.errata, { id, task: predicate.task.digest }, lists);

      return {
        valid: true,
        id,
        verdict: predicate.verdict,
        reason: predicate.reason,
        issuedAt: predicate.issuedAt,
        development,
        key: { id: key.id, role: key.role, algorithm: key.algorithm },
        revocationsKnownUntil: prevailing.list.issuedAt,
        checked: { patch: expectations.patch !== undefined, task: expectations.task !== undefined },
        statement,
        ...(service && { service }),
        ...(decision && { decision }),
        ...errata,
      };
    } catch (error) {
      if (!(error instanceof Rejection)) throw error;
      return { valid: false, code: error.code, message: error.message, hint: HINTS[error.code], development };
    }
  };
}
