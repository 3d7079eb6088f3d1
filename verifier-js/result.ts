import type { Outcome } from "./format/decision.js";
import type { Erratum } from "./format/erratum.js";
import type { ServiceMembers } from "./format/service-members.js";
import type { Statement, Verdict } from "./format/statement.js";
import type { ErrorCode } from "./rejection.js";

/** What is known of a receipt with terms. Each `key` is the id of a listed key. */
export interface ServiceFacts extends ServiceMembers {
  readonly job: string;
  readonly journal: {
    readonly origin: string;
    readonly index: number;
    readonly size: number;
    readonly key: string;
    /** The names of the listed witnesses that cosigned the checkpoint. */
    readonly witnesses: readonly string[];
  };
  readonly settlement: { readonly key: string; readonly address: string };
  /** The receipt's keys that were stolen, but only after the journal had it. */
  readonly compromisedKeys: readonly string[];
}

export interface VerifiedDecision {
  readonly outcome: Outcome;
  readonly reasonText: string;
  readonly reviewer: string;
}

export interface VerifiedErratum {
  /** SHA-256 of the signed payload. */
  readonly id: string;
  readonly erratum: Erratum;
}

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
  /** Only for a receipt with terms. */
  readonly service?: ServiceFacts;
  /** Only if a decision was given. */
  readonly decision?: VerifiedDecision;
  /** Only if errata were given: those about this receipt or its whole task, and how many there were in all. */
  readonly errata?: readonly VerifiedErratum[];
  readonly errataChecked?: number;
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
