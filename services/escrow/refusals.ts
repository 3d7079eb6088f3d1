import { formatTime } from "../../verifier-js/format/scalars.js";
import { Refusal } from "../verdict/diagnostic.js";

/** Each code's message and hint. `{}` stands for a detail. */
const WORDS = {
  CALL_MALFORMED: ["The call is malformed: {}."],
  CURSOR_INVALID: ["This ledger did not give that cursor.", "Read the events from the start."],
  KEY_REUSED: ["That idempotency key belongs to another call.", "Use a new key for each new call."],
  WRONG_LEDGER: ["The terms are for another chain or contract.", "Use the ledger that the terms name."],
  JOB_NOT_FOUND: ["No such job has been funded.", "Check the job's id, and the ledger."],
  WRONG_STATE: ["The job is {}, which does not allow this."],
  TOO_LATE: ["The time for this ended at {}."],
  TOO_EARLY: ["The job's window is open until {}.", "Try again from then on."],
  WRONG_CALLER: ["Only {} may do this."],
  WRONG_TOKEN: ["The terms name a token that this ledger does not hold."],
  ZERO_ADDRESS: ["The zero address cannot be a reviewer or a key."],
  ZERO_BOUNTY: ["The bounty must be more than zero."],
  BOND_ABOVE_BOUNTY: ["The dispute bond must not be more than the bounty."],
  REVIEWER_IS_PARTY: ["A job's reviewer cannot be its client or its agent."],
  AGENT_IS_CLIENT: ["A client cannot claim its own job."],
  NOT_INVITED: ["The job is for invited agents, and the proof does not show that the caller is one."],
  EMPTY_PATCH: ["The patch's digest is zero."],
  NOT_SIGNED_BY_SERVICE: [
    "The signature is not a settlement key's, for this job as the ledger has it.",
    "Check the job, patch, agent and receipt. After a key rotation, terms must be signed again.",
  ],
  NOT_SIGNED_BY_REVIEWER: ["The decision is not signed by the job's reviewer, for this job and its receipt."],
  KEY_REVOKED: ["The settlement key {} has been revoked."],
  NOT_KEY_ADMIN: ["Only the ledger's key admin may rotate or revoke a settlement key."],
  NOTHING_TO_WITHDRAW: ["The account has nothing to withdraw.", "A job credits its parties once it is settled."],
  INSUFFICIENT_TOKENS: ["The wallet has too few tokens: {}."],
  TOKEN_REFUSED: ["The token refused the transfer, or delivered less than was sent."],
  REVERTED: ["The contract refused the call: {}."],
} as const satisfies Record<string, readonly [message: string, hint?: string]>;

export type RefusalCode = keyof typeof WORDS;

/** A call that the rules forbid. It had no effect. */
export class EscrowRefusal extends Refusal {
  constructor(
    readonly code: RefusalCode,
    /** A number is a time. */
    detail: string | number = "",
  ) {
    const [message, hint]: readonly [string, string?] = WORDS[code];
    const text = typeof detail === "number" ? formatTime(new Date(detail * 1000)) : detail;
    super(
      code,
      message.replace("{}", () => text),
      hint === undefined ? {} : { hint },
    );
  }
}
