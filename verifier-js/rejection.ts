const ALTERED = "Ask whoever issued it for a fresh copy, and do not edit it.";
const UPGRADE = "A newer verifier may be able to read it.";
const ISSUER_FAULT = "Do not rely on this receipt, and tell whoever holds the root key.";

/** Every error code, with what to do about it. docs/receipts.md says when each applies. */
export const HINTS = {
  ROOT_INVALID: "Give the line that `fixbond keys root` prints: `ed25519:` and 64 hex digits.",
  INPUT_TOO_LARGE: "Check that this is the right file: a receipt or a key list is a few kilobytes.",
  ENCODING_INVALID: "Save the file as UTF-8 or UTF-16.",
  JSON_TOO_DEEP: ALTERED,
  JSON_INVALID: "Check that this is the right file, and that it was copied whole.",
  JSON_DUPLICATE_KEY: ALTERED,
  RECEIPT_MALFORMED: "Give the file that `fixbond check --out` wrote, with nothing added or removed.",
  BASE64_INVALID: ALTERED,
  PAYLOAD_TYPE_WRONG: ALTERED,
  PAYLOAD_NOT_CANONICAL: ISSUER_FAULT,
  ROOT_MISMATCH: "Check that you gave the root key of whoever issued the receipt.",
  KEY_LIST_SIGNATURE_INVALID: ALTERED,
  KEY_LIST_MALFORMED: "Ask whoever holds the root key for the list that `fixbond keys export` prints.",
  KEY_LIST_OLDER: "Get the current key list, or verify without one.",
  KEY_LIST_CONFLICT: ISSUER_FAULT,
  KEY_UNKNOWN: ALTERED,
  ALGORITHM_UNSUPPORTED: UPGRADE,
  KEY_INVALID: ISSUER_FAULT,
  SIGNATURE_INVALID: ALTERED,
  KEY_COMPROMISED: "Ask the issuer for a proof against the last good checkpoint, or to judge the patch again.",
  STATEMENT_UNSUPPORTED: UPGRADE,
  STATEMENT_MALFORMED: ISSUER_FAULT,
  KEY_ROLE_WRONG: ISSUER_FAULT,
  KEY_LIST_EXPIRED: ISSUER_FAULT,
  KEY_NOT_YET_VALID: ISSUER_FAULT,
  KEY_RETIRED: ISSUER_FAULT,
  KEY_EXPIRED: ISSUER_FAULT,
  TERMS_UNPROVEN: ALTERED,
  TERMS_MALFORMED: ISSUER_FAULT,
  TERMS_CONTRADICT_TASK: ISSUER_FAULT,
  ISOLATION_TOO_WEAK: ISSUER_FAULT,
  JOURNAL_ENTRY_WRONG: ALTERED,
  CHECKPOINT_MALFORMED: ALTERED,
  CHECKPOINT_SIGNATURE_INVALID: ALTERED,
  INCLUSION_INVALID: ALTERED,
  SETTLEMENT_CONTRADICTS_RECEIPT: ALTERED,
  SETTLEMENT_SIGNATURE_INVALID: ALTERED,
  ATTACHMENT_UNEXPECTED: ALTERED,
  REASON_UNKNOWN: UPGRADE,
  VERDICT_CONTRADICTS_REASON: ISSUER_FAULT,
  VERDICT_CONTRADICTS_FACTS: ISSUER_FAULT,
  PATCH_MISMATCH: "Give the patch byte for byte as it was submitted: even a changed line ending counts.",
  TASK_MISMATCH: "Run `fixbond task export` where the receipt was issued, and add nothing to it, not even a cache.",
  VERDICT_UNEXPECTED: "The receipt is authentic. Its reason says why the verdict differs.",
  DECISION_MALFORMED: "Give the file that the reviewer signed, with nothing added or removed.",
  DECISION_MISMATCH: "Check that this is the right file.",
  DECISION_SIGNATURE_INVALID: "A contract wallet's signature cannot be checked offline: only the chain can tell.",
  ERRATA_MALFORMED: "Give the file that `fixbond errata export` wrote, with nothing added or removed.",
  ERRATA_INCOMPLETE: "Get them all with `fixbond errata export`, or from /v1/errata/download.",
  ERRATUM_INVALID:
    "The receipt is authentic, but rely on nothing in the errata's file. Ask its issuer for a fresh one.",
} as const;

export type ErrorCode = keyof typeof HINTS;

/** A check failed. It never leaves the verifier: callers get a result. */
export class Rejection extends Error {
  override readonly name = "Rejection";

  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}
