import { REASONS } from "../../../verifier-js/checks/verdict.js";
import type { Definition } from "./definition.js";
import { facts } from "./facts.js";

/** A job's terms, exactly as their JSON has them. */
const TERMS = {
  chainId: "int",
  contract: "address",
  salt: "digest",
  task: "digest",
  client: "address",
  reviewer: "address",
  invited: "digest",
  token: "address",
  bounty: "money",
  deposit: "money",
  bond: "money",
  fundBy: "time",
  claimWindow: "int",
  submitWindow: "int",
  verdictWindow: "int",
  disputeWindow: "int",
  reviewWindow: "int",
  isolation: "isolation",
} as const;

/** The EIP-712 Verdict. */
const VERDICT = { job: "digest", patch: "digest", payee: "address", verdict: "verdict", receipt: "digest" } as const;

const CLOCK = facts("now", "jobState", "jobDeadline");
const SUBMISSION = facts("jobTask", "jobAgent", "jobPatch");
const RECEIPT = facts("receiptId", "receiptJob", "receiptTask", "receiptPatch", "receiptVerdict");
const ISOLATION = facts("jobIsolation", "receiptSandbox", "receiptRuns");
const BELIEFS = facts("taskBeliefs");
const SECOND_CHECK = facts("secondCheck", "secondVerdict");

function reasonFits(verdict: string): string {
  const reasons = Object.keys(REASONS).filter((reason) => REASONS[reason]?.[0] === verdict);
  return `(receiptVerdict == "${verdict}") == (receiptReason in ${JSON.stringify(reasons)})`;
}

/** The actions that use the receipt key, the settlement key or the wallet. */
export const MONEY_ACTIONS = {
  "receipt.sign": {
    class: "R3",
    roles: ["service"],
    parameters: { job: "digest", receipt: "digest" },
    target: "job",
    facts: {
      ...facts("now", "jobState", "jobTask", "jobPatch", "taskScreening", "policyInForce", "receiptsIssued"),
      ...RECEIPT,
      ...facts("receiptPolicy", "receiptReason", "receiptApproved", "taskApproved"),
      ...ISOLATION,
      ...facts("hiddenTotal", "hiddenPassed", "regressionTotal", "regressionPassed"),
      ...facts("jobSubmittedAt", "gracePeriod", "committedUploads"),
      ...SECOND_CHECK,
      ...BELIEFS,
    },
    consistency: {
      passed_within_total: "hiddenPassed <= hiddenTotal && regressionPassed <= regressionTotal",
      reason_fits_verdict: ["PASS", "FAIL", "INCONCLUSIVE"].map(reasonFits).join(" && "),
    },
  },
  "terms.sign": {
    class: "R4",
    roles: ["client", "operator"],
    parameters: TERMS,
    target: "task",
    facts: {
      ...facts("now", "jobState", "escrowChainId", "escrowContract", "escrowToken"),
      ...BELIEFS,
      ...facts("actorAddress", "roster", "taskScreening", "taskOwner", "taskErased", "actorActionsLastHour"),
      ...facts("taskWarnings", "taskApproved"),
    },
  },
  "job.freeze": {
    class: "R4",
    roles: ["service", "operator"],
    parameters: { job: "digest", receipt: "digest" },
    target: "job",
    facts: { ...CLOCK, ...facts("jobHold", "jobReceipt") },
  },
  "hold.sign": {
    class: "R4",
    roles: ["service"],
    parameters: VERDICT,
    target: "job",
    facts: { ...CLOCK, ...SUBMISSION, ...RECEIPT, ...facts("settlementsSigned") },
  },
  "verdict.post": {
    class: "R4",
    roles: ["service", "operator"],
    parameters: VERDICT,
    target: "job",
    facts: { ...CLOCK, ...facts("jobAgent", "jobPatch", "signedReceipt", "signedVerdict") },
  },
  "job.expire": {
    class: "R4",
    roles: ["service", "operator"],
    parameters: { job: "digest" },
    target: "job",
    facts: { ...CLOCK, ...facts("jobKeyRevoked") },
  },
  "decision.post": {
    class: "R4",
    roles: ["reviewer"],
    // The EIP-712 Decision, and the SHA-256 of its signature's hex.
    parameters: { job: "digest", receipt: "digest", outcome: "decision", reason: "digest", signature: "digest" },
    target: "job",
    facts: { ...CLOCK, ...facts("actorAddress", "jobReviewer", "jobReceipt", "termsSigned") },
  },
  "settlement.sign": {
    class: "R5",
    roles: ["service"],
    parameters: VERDICT,
    target: "job",
    facts: {
      ...CLOCK,
      ...SUBMISSION,
      ...RECEIPT,
      ...SECOND_CHECK,
      ...ISOLATION,
      ...BELIEFS,
      ...facts("taskScreening", "settlementsSigned"),
    },
  },
  "payout.send": {
    class: "R5",
    roles: ["service", "operator"],
    // The recipient is whoever gets the bounty: the agent for "pay", the client for "refund".
    parameters: { job: "digest", outcome: "outcome", recipient: "address", amount: "money" },
    target: "job",
    facts: {
      ...CLOCK,
      ...facts("jobClient", "jobAgent", "jobBounty", "jobVerdict", "jobReceipt", "jobKeyRevoked"),
      ...facts("signedReceipt", "signedVerdict", "payoutsSent"),
    },
    consistency: { judged_has_verdict: 'jobState != "judged" || jobVerdict in ["PASS", "FAIL"]' },
  },
} as const satisfies Record<string, Definition>;
