import type { Statement, Verdict } from "./format/statement.js";
import type { ErrorCode } from "./rejection.js";

export interface Verified {
  readonly valid: true;
  /** SHA-256 of the signed payload. */
  readonly id: string;
  readonly verdict: Verdict;
  readonly reason: string;
  readonly issuedAt: string;
  /** The keys were made for trying fixbond out: their root lies unprotected on the host that signed. */
  readonly development: boolean;
  readonly key: { readonly id: string; readonly role: string; readonly algorithm: string };
  /** When the key list that was used was issued. A later revocation would not show. */
  readonly revocationsKnownUntil: string;
  readonly checked: { readonly patch: boolean; readonly task: boolean };
  readonly statement: Statement;
}

export interface Rejected {
  readonly valid: false;
  readonly code: ErrorCode;
  readonly message: string;
  readonly hint: string;
  /** Null if the receipt was rejected before its key list was known to be authentic. */
  readonly development: boolean | null;
}

export type VerificationResult = Verified | Rejected;
