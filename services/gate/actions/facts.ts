import type { Fields } from "./value-types.js";

/**
 * Everything that the executor can observe. A name means the same for every action. Facts are raw readings: comparing
 * them is the policy's work. What does not exist reads as 0, NO_ADDRESS, NO_DIGEST, "none" or "NONE".
 */
const FACTS = {
  /** The escrow's clock: the latest block's time, or the shadow ledger's. */
  now: "time",
  /** The wallet that the asking account has proved. */
  actorAddress: "address",
  /** The reviewers on the operator's roster, sorted. */
  roster: "addresses",
  /** The hash of the policy that is about to decide. */
  policyInForce: "digest",

  escrowChainId: "int",
  escrowContract: "address",
  escrowToken: "address",

  // The job, as the escrow has it.
  jobState: "state",
  /** The end of the present state. For a judged job, that is the end of the dispute window. */
  jobDeadline: "time",
  /** Why it is held. */
  jobHold: "hold",
  jobTask: "digest",
  jobClient: "address",
  jobReviewer: "address",
  jobBounty: "money",
  /** The weakest sandbox that its terms accept; the strongest if there are no terms. For a challenge, what that demands. */
  jobIsolation: "isolation",
  /** The claiming agent. */
  jobAgent: "address",
  /** The committed patch digest. */
  jobPatch: "digest",
  jobSubmittedAt: "time",
  /** The posted verdict, and its receipt's id. */
  jobVerdict: "verdict",
  jobReceipt: "digest",
  /** Whether the escrow has revoked the job's settlement key. */
  jobKeyRevoked: "bool",
  /** Whether it was settled with the bounty going to the agent. */
  jobPaid: "bool",
  /** Whether this gate signed its terms. Whoever stole the settlement key could fund a job on any task. */
  termsSigned: "bool",
  /** The task in the terms that this gate signed for it. No escrow is asked. */
  termsTask: "digest",

  // The task that the parameters name, or else the job's task. An unknown task is "not_admitted".
  taskScreening: "screening",
  /** The account that created it. */
  taskOwner: "name",
  taskSealed: "bool",
  taskApproved: "bool",
  /** How many warnings its screening lists. */
  taskWarnings: "int",
  taskErased: "bool",
  /** The weakest tag among the beliefs that a verdict on it rests on. With none on record, it is "hypothesis". */
  taskBeliefs: "tag",
  screeningAttempts: "int",
  /** The account that was given the attempt at screening, or at a challenge, which the parameters name. */
  attemptWorker: "name",
  /** Its jobs that are funded and not yet settled. The search ends at the tenth that is live or can be funded. */
  taskLiveJobs: "int",
  /** The latest `fundBy` among the terms signed for it that can still be funded. */
  taskFundableUntil: "time",

  // The receipt's payload: the one to be signed for receipt.sign, and otherwise the one stored for the job.
  /** The SHA-256 of the payload's bytes. */
  receiptId: "digest",
  /** The EIP-712 digest of its terms. */
  receiptJob: "digest",
  receiptTask: "digest",
  receiptPatch: "digest",
  receiptPolicy: "digest",
  receiptVerdict: "verdict",
  receiptReason: "reason",
  receiptRuns: "int",
  /** The weakest if nothing ran. */
  receiptSandbox: "isolation",
  receiptApproved: "bool",
  hiddenTotal: "int",
  hiddenPassed: "int",
  /** Regression tests, with those that ran in the candidate's process. */
  regressionTotal: "int",
  regressionPassed: "int",

  /** The second check's answer on that receipt, and the verdict that it derived by itself. */
  secondCheck: "opinion",
  secondVerdict: "verdict",

  // The settlement that the gate signed for the job.
  signedReceipt: "digest",
  signedVerdict: "verdict",

  // What the gate has already done for the job.
  receiptsIssued: "int",
  /** Holds too. */
  settlementsSigned: "int",
  /** Sent or waiting to be; not those known to have failed. */
  payoutsSent: "int",
  patchUploads: "int",
  /** Stored, acceptable patches that have the committed digest. */
  committedUploads: "int",
  runAttempts: "int",
  /** No attempt is needed: one finished, too many broke, they were abandoned, or the time for a verdict has passed. */
  runsOver: "bool",
  /** The account that was given the run which the parameters name, and whether that run has its report. */
  runWorker: "name",
  runReported: "bool",
  /** The sandbox that the run, or the attempt at a challenge, was granted for. */
  runSandbox: "isolation",
  /** Seconds after `jobSubmittedAt` in which the committed patch may still arrive. */
  gracePeriod: "int",

  /** The challenge that the parameters name has no result yet. */
  challengeOpen: "bool",
  challengeAttempts: "int",

  /** Other jobs of this task for which the gate took a patch from the job's agent or, before a claim, from the asker. */
  judgedSubmissions: "int",
  /** Candidate runs allowed for the job's agent in the last hour, on any job. */
  agentRunsLastHour: "int",
  /** Actions of this type allowed for the asking account in the last hour. */
  actorActionsLastHour: "int",
  /** The asking account's tasks that are not erased. */
  actorTasks: "int",
} as const satisfies Fields;

export type FactName = keyof typeof FACTS;

export function facts<const Name extends FactName>(...names: Name[]): Pick<typeof FACTS, Name> {
  return Object.fromEntries(names.map((name) => [name, FACTS[name]])) as Pick<typeof FACTS, Name>;
}
