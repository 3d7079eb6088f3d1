import { type Domain, typedDigest } from "../crypto/eip712.js";
import { address, digest, evmSignature, oneOf } from "./scalars.js";
import { closedObject, type TypeOf } from "./shape.js";
import { VERDICTS } from "./statement.js";

export const VERDICT_TYPE = "Verdict(bytes32 job,bytes32 patch,address payee,uint8 verdict,bytes32 receipt)";

export const VERDICT_NUMBERS = { PASS: 1, FAIL: 2, INCONCLUSIVE: 3 } as const;

const members = { job: digest, patch: digest, payee: address, verdict: oneOf(...VERDICTS), receipt: digest };

export const verdictMessageShape = /* @__PURE__ */ closedObject(members);
export const settlementShape = closedObject({ ...members, signature: evmSignature });

/** What the contract is told of a receipt. */
export type VerdictMessage = TypeOf<typeof verdictMessageShape>;

/** That message, signed by a settlement key. Anyone can post it. */
export type Settlement = TypeOf<typeof settlementShape>;

export function verdictDigest(domain: Domain, { job, patch, payee, verdict, receipt }: VerdictMessage): string {
  return typedDigest(domain, VERDICT_TYPE, [job, patch, payee, VERDICT_NUMBERS[verdict], receipt]);
}
