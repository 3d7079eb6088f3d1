import { type ContractFunctionArgs, encodeFunctionData, type Hex } from "viem";
import { OUTCOME_NUMBERS } from "../../../verifier-js/format/decision.js";
import { ISOLATIONS } from "../../../verifier-js/format/isolation.js";
import { VERDICT_NUMBERS } from "../../../verifier-js/format/settlement.js";
import type { Terms } from "../../../verifier-js/format/terms.js";
import type { Call } from "../calls.js";
import { fixbondEscrowAbi as abi } from "../generated/fixbond-escrow.js";

export type TermsStruct = ContractFunctionArgs<typeof abi, "view", "jobId">[0];

export interface EncodedCall {
  readonly data: Hex;
  /** The tokens that the contract will take from the caller. */
  readonly cost: bigint;
}

export function toHex(value: string): Hex {
  return value.startsWith("0x") ? (value as Hex) : `0x${value}`;
}

/** The contract does not store terms, so each call on a job brings them along. */
export async function encodeCall(call: Call, termsOf: (job: string | Terms) => Promise<Terms>): Promise<EncodedCall> {
  if (call.type === "withdraw" || call.type === "rotateKey" || call.type === "revokeKey") {
    const address = toHex(call.type === "withdraw" ? call.account : call.key);
    return { data: encodeFunctionData({ abi, functionName: call.type, args: [address] }), cost: 0n };
  }
  const terms = toStruct(call.type === "fund" ? call.terms : await termsOf(call.job));
  const costs: Partial<Record<Call["type"], bigint>> = {
    fund: terms.bounty,
    claim: terms.deposit,
    dispute: terms.bond,
  };
  return { data: encode(call, terms), cost: costs[call.type] ?? 0n };
}

function encode(call: Extract<Call, { job: unknown } | { type: "fund" }>, terms: TermsStruct): Hex {
  switch (call.type) {
    case "cancel":
    case "dispute":
    case "settle":
      return encodeFunctionData({ abi, functionName: call.type, args: [terms] });
    case "fund":
    case "freeze":
      return encodeFunctionData({ abi, functionName: call.type, args: [terms, toHex(call.signature)] });
    case "claim":
      return encodeFunctionData({ abi, functionName: "claim", args: [terms, (call.proof ?? []).map(toHex)] });
    case "submit":
      return encodeFunctionData({ abi, functionName: "submit", args: [terms, toHex(call.patch)] });
    case "postVerdict": {
      const args = [terms, VERDICT_NUMBERS[call.verdict], toHex(call.receipt), toHex(call.signature)] as const;
      return encodeFunctionData({ abi, functionName: "postVerdict", args });
    }
    case "decide": {
      const args = [terms, OUTCOME_NUMBERS[call.outcome], toHex(call.reason), toHex(call.signature)] as const;
      return encodeFunctionData({ abi, functionName: "decide", args });
    }
  }
}

function toStruct(terms: Terms): TermsStruct {
  return {
    ...terms,
    salt: toHex(terms.salt),
    task: toHex(terms.task),
    client: toHex(terms.client),
    reviewer: toHex(terms.reviewer),
    invited: toHex(terms.invited),
    token: toHex(terms.token),
    bounty: BigInt(terms.bounty),
    deposit: BigInt(terms.deposit),
    bond: BigInt(terms.bond),
    fundBy: BigInt(terms.fundBy),
    isolation: ISOLATIONS.indexOf(terms.isolation),
  };
}
