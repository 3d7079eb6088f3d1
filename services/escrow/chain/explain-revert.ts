import { decodeErrorResult, type Hex } from "viem";
import { fixbondEscrowAbi } from "../generated/fixbond-escrow.js";
import { testTokenAbi } from "../generated/test-token.js";
import { STATES } from "../job.js";
import { EscrowRefusal, type RefusalCode } from "../refusals.js";
import { explainRefusal } from "./connect-chain.js";
import { named } from "./decode.js";
import { RpcRefusal } from "./rpc.js";

const abi = [...fixbondEscrowAbi, ...testTokenAbi];
type ErrorName = Extract<(typeof abi)[number], { type: "error" }>["name"];

const CODES: Partial<Record<ErrorName, RefusalCode>> = {
  EscrowTooLate: "TOO_LATE",
  EscrowTooEarly: "TOO_EARLY",
  EscrowWrongCaller: "WRONG_CALLER",
  EscrowWrongToken: "WRONG_TOKEN",
  EscrowZeroAddress: "ZERO_ADDRESS",
  EscrowZeroBounty: "ZERO_BOUNTY",
  EscrowBondAboveBounty: "BOND_ABOVE_BOUNTY",
  EscrowReviewerIsParty: "REVIEWER_IS_PARTY",
  EscrowAgentIsClient: "AGENT_IS_CLIENT",
  EscrowNotInvited: "NOT_INVITED",
  EscrowEmptyPatch: "EMPTY_PATCH",
  EscrowUnknownKey: "NOT_SIGNED_BY_SERVICE",
  ECDSAInvalidSignature: "NOT_SIGNED_BY_SERVICE",
  ECDSAInvalidSignatureS: "NOT_SIGNED_BY_SERVICE",
  EscrowNotSignedByReviewer: "NOT_SIGNED_BY_REVIEWER",
  EscrowRevokedKey: "KEY_REVOKED",
  EscrowNotKeyAdmin: "NOT_KEY_ADMIN",
  EscrowNothingToWithdraw: "NOTHING_TO_WITHDRAW",
  EscrowInexactTransfer: "TOKEN_REFUSED",
  SafeERC20FailedOperation: "TOKEN_REFUSED",
};

/** Throws `error` as the user should see it. */
export function explainRevert(error: unknown): never {
  if (!(error instanceof RpcRefusal && (error.code === 3 || /revert/i.test(error.message)))) explainRefusal(error);
  const { name, detail } = decode(error.data) ?? { name: undefined, detail: undefined };
  if (name === "EscrowWrongState") {
    throw detail ? new EscrowRefusal("WRONG_STATE", named(STATES, Number(detail))) : new EscrowRefusal("JOB_NOT_FOUND");
  }
  const code = name && CODES[name];
  if (!code) throw new EscrowRefusal("REVERTED", name && brokeRule(error) ? name : error.message);
  const isTime = code === "TOO_LATE" || code === "TOO_EARLY";
  throw new EscrowRefusal(code, isTime ? Number(detail) : String(detail).toLowerCase());
}

/** Whether the escrow's own rules refused, as against the token. */
export function brokeRule(error: unknown): boolean {
  return error instanceof RpcRefusal && /^(Escrow|ECDSA)/.test(decode(error.data)?.name ?? "");
}

function decode(data: Hex | undefined): { name: ErrorName; detail: unknown } | undefined {
  try {
    const { errorName, args } = decodeErrorResult({ abi, data: data ?? "0x" });
    return { name: errorName, detail: (args as readonly unknown[] | undefined)?.[0] };
  } catch {
    return undefined;
  }
}
