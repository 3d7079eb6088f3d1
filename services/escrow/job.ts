import type { Outcome } from "../../verifier-js/format/decision.js";
import type { Verdict } from "../../verifier-js/format/statement.js";
import type { Terms } from "../../verifier-js/format/terms.js";

// In the order of the contract's enums, which count from 1.
export const STATES = ["open", "claimed", "submitted", "judged", "held", "settled"] as const;
export const HOLDS = ["inconclusive", "dispute", "freeze", "untrusted-key"] as const;
export const OUTCOMES = ["pay", "refund", "unwind"] as const;

export type State = (typeof STATES)[number];
export type Hold = (typeof HOLDS)[number];

/** Where forfeits go. */
export const BURN = "0x000000000000000000000000000000000000dead";
export const ZERO_ADDRESS = `0x${"0".repeat(40)}`;

/** Settling keeps every member but the deadline. */
export interface Job {
  readonly id: string;
  readonly terms: Terms;
  /** The settlement key that signed the terms. */
  readonly key: string;
  readonly state: State;
  /** When the present state ends. */
  readonly deadline: number | null;
  readonly agent: string | null;
  readonly patch: string | null;
  readonly verdict: Verdict | null;
  readonly receipt: string | null;
  readonly hold: Hold | null;
  /** Whether a party paid the bond. A later freeze changes `hold`, but not this. */
  readonly disputed: boolean;
  readonly outcome: Outcome | null;
}
