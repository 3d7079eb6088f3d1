import { EscrowRefusal } from "../escrow/refusals.js";
import { Denial } from "../gate/denial.js";
import type { Refusal } from "../verdict/diagnostic.js";

const BY_STATUS = {
  400: [
    "REQUEST_MALFORMED",
    "REQUEST_INVALID",
    "JSON_MALFORMED",
    "CURSOR_INVALID",
    "EVENT_ID_INVALID",
    "IDEMPOTENCY_KEY_INVALID",
  ],
  401: ["TOKEN_MISSING", "TOKEN_INVALID", "TOKEN_EXPIRED", "TOKEN_REVOKED"],
  403: ["RULES_BROKEN", "WRONG_CALLER", "NOT_INVITED", "NOT_SIGNED_BY_REVIEWER"],
  405: ["METHOD_NOT_ALLOWED"],
  408: ["REQUEST_TOO_SLOW"],
  409: [
    "ACCOUNT_EXISTS",
    "ALREADY_SUBMITTED",
    "CHALLENGE_NOT_OPEN",
    "FIX_NOT_FETCHED",
    "IDEMPOTENCY_IN_PROGRESS",
    "ISOLATION_UNAVAILABLE",
    "NO_WORKER",
    "ROSTER_FULL",
    "SANDBOX_BELOW_MINIMUM",
    "SANDBOX_CHANGED",
    "SEND_ON_CHAIN",
    "SUBMISSIONS_USED",
    "TASK_ERASED",
    "TASK_IN_USE",
    "TASK_NOT_ADMITTED",
    "TASK_NOT_APPROVED",
    "TASK_NOT_SCREENED",
    "TASK_REFUTED",
    "TOO_MANY_WEBHOOKS",
    "WALLET_IN_USE",
    "WALLET_NOT_PROVED",
    "WALLET_TAKEN",
    "WRONG_STATE",
  ],
  415: ["MEDIA_UNSUPPORTED"],
  422: [
    "ACTION_INVALID",
    "CALL_MALFORMED",
    "ZERO_ADDRESS",
    "ZERO_BOUNTY",
    "BOND_ABOVE_BOUNTY",
    "AMOUNT_TOO_LARGE",
    "ERRATUM_REVEALS_SECRET",
  ],
  429: ["RATE_LIMITED", "TOO_MANY_STREAMS"],
  431: ["HEADERS_TOO_LARGE"],
  503: ["SERVER_BUSY", "SERVER_STOPPING", "ANSWER_TOO_SLOW", "UNDECIDED"],
};

const BY_CODE = new Map(
  Object.entries(BY_STATUS).flatMap(([status, codes]) => codes.map((code) => [code, Number(status)] as const)),
);

export function problemStatus(refusal: Refusal): number {
  const { code } = refusal.diagnostic;
  const listed = BY_CODE.get(code);
  if (listed !== undefined) return listed;
  if (/_(NOT_FOUND|UNKNOWN)$/.test(code)) return 404;
  if (code.endsWith("_FORBIDDEN")) return 403;
  if (code.endsWith("_TOO_LARGE")) return 413;
  return refusal instanceof Denial || refusal instanceof EscrowRefusal ? 409 : 422;
}
