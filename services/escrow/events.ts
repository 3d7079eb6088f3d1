import type { Outcome } from "../../verifier-js/format/decision.js";
import type { Verdict } from "../../verifier-js/format/statement.js";
import type { Terms } from "../../verifier-js/format/terms.js";
import type { Hold } from "./job.js";

export type Change = Readonly<
  | { type: "funded"; job: string; terms: Terms; key: string; deadline: number }
  | { type: "cancelled"; job: string }
  | { type: "claimed"; job: string; agent: string; deadline: number }
  | { type: "submitted"; job: string; patch: string; deadline: number }
  | { type: "judged"; job: string; verdict: Verdict; receipt: string; key: string; deadline: number }
  | { type: "held"; job: string; hold: Hold; deadline: number }
  | { type: "decided"; job: string; outcome: Outcome; reason: string }
  | { type: "settled"; job: string; outcome: Outcome }
  | { type: "credited"; job: string; account: string; amount: string }
  | { type: "withdrawn"; account: string; amount: string }
  | { type: "keyRotated"; key: string }
  | { type: "keyRevoked"; key: string }
>;

/** `id` is unique within the ledger. */
export type EscrowEvent = Change & { readonly id: string };
