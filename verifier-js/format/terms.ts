import { typedDigest } from "../crypto/eip712.js";
import { ISOLATIONS } from "./isolation.js";
import { address, amount, count, digest, integer, oneOf } from "./scalars.js";
import { closedObject, type TypeOf } from "./shape.js";

export const TERMS_TYPE =
  "Terms(bytes32 salt,bytes32 task,address client,address reviewer,bytes32 invited,address token," +
  "uint256 bounty,uint256 deposit,uint256 bond,uint64 fundBy," +
  "uint32 claimWindow,uint32 submitWindow,uint32 verdictWindow,uint32 disputeWindow,uint32 reviewWindow," +
  "uint8 isolation)";

export const MAX_WINDOW_SECONDS = 90 * 86_400;

/** The `invited` of a job that any agent may claim. */
export const PUBLIC_JOB = "0".repeat(64);

const seconds = integer(1, MAX_WINDOW_SECONDS);

// Closed, because a further member would not be part of the job's id.
export const termsShape = closedObject({
  chainId: count,
  contract: address,
  salt: digest,
  task: digest,
  client: address,
  reviewer: address,
  invited: digest,
  token: address,
  bounty: amount,
  deposit: amount,
  bond: amount,
  /** Seconds since 1970. */
  fundBy: count,
  claimWindow: seconds,
  submitWindow: seconds,
  verdictWindow: seconds,
  disputeWindow: seconds,
  reviewWindow: seconds,
  /** The weakest sandbox in which the patch may run. */
  isolation: oneOf(...ISOLATIONS),
});

/** What a client funds and an agent claims. */
export type Terms = TypeOf<typeof termsShape>;

/** A job's id: the EIP-712 digest of its terms, which the settlement key signs to allow funding. */
export function jobId(terms: Terms): string {
  const { salt, task, client, reviewer, invited, token, fundBy } = terms;
  const money = [terms.bounty, terms.deposit, terms.bond].map((decimal) => BigInt(decimal));
  const windows = [terms.claimWindow, terms.submitWindow, terms.verdictWindow, terms.disputeWindow, terms.reviewWindow];
  const members = [salt, task, client, reviewer, invited, token, ...money, fundBy, ...windows];
  return typedDigest(terms, TERMS_TYPE, [...members, ISOLATIONS.indexOf(terms.isolation)]);
}
