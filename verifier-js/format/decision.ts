import { type Domain, typedDigest } from "../crypto/eip712.js";
import { sha256Hex } from "../crypto/sha256-hex.js";
import { digest, matching, oneOf, unicode } from "./scalars.js";
import { closedObject, type TypeOf } from "./shape.js";

export const DECISION_TYPE = "Decision(bytes32 job,bytes32 receipt,uint8 outcome,bytes32 reason)";

export const OUTCOME_NUMBERS = { pay: 1, refund: 2, unwind: 3 } as const;
export type Outcome = keyof typeof OUTCOME_NUMBERS;

export const MAX_REASON_TEXT = 10_000;

const members = { job: digest, receipt: digest, outcome: oneOf<Outcome>("pay", "refund", "unwind") };

export const decisionShape = /* @__PURE__ */ closedObject({ ...members, reason: digest });

export const decisionFileShape = closedObject({
  ...members,
  reasonText: unicode(MAX_REASON_TEXT),
  // A contract wallet's signature may have any length.
  signature: matching(/^(?:[0-9a-f]{2}){0,4096}$/, "bytes in lower-case hex"),
});

/** What a reviewer signs to end a hold. `reason` is the SHA-256 of the reason's text. */
export type Decision = TypeOf<typeof decisionShape>;

/** A signed decision with the text of its reason, as `fixbond verify --decision` reads it. */
export type DecisionFile = TypeOf<typeof decisionFileShape>;

export function decisionOf({ job, receipt, outcome, reasonText }: Omit<DecisionFile, "signature">): Decision {
  return { job, receipt, outcome, reason: sha256Hex(reasonText) };
}

export function decisionDigest(domain: Domain, { job, receipt, outcome, reason }: Decision): string {
  return typedDigest(domain, DECISION_TYPE, [job, receipt, OUTCOME_NUMBERS[outcome], reason]);
}
