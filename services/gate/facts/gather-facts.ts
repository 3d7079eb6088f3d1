import { ISOLATIONS, LEAST_ISOLATION } from "../../../verifier-js/format/isolation.js";
import type { Predicate } from "../../../verifier-js/format/statement.js";
import type { JobReading } from "../../escrow/escrow.js";
import { ACTIONS, type Facts } from "../actions/actions.js";
import type { FactName } from "../actions/facts.js";
import { NO_ADDRESS, NO_DIGEST, type Value } from "../actions/value-types.js";
import { Denial } from "../denial.js";
import { readGrounds } from "../records/beliefs.js";
import { attemptsAt } from "../records/challenges.js";
import { findTerms } from "../records/jobs.js";
import { addressOfAccount, readRoster } from "../records/people.js";
import { areRunsOver } from "../records/runs.js";
import { noTask } from "../records/uploaded-tasks.js";
import { attemptOf, challengeAttemptOf, challengeOf, runOf } from "./attempts.js";
import { COUNTS } from "./counts.js";
import { gracePeriod, submittedAt } from "./grace-period.js";
import { type Observation, observe, type Occasion } from "./observe.js";

type Reader = (at: Observation) => Value | Promise<Value>;

function ofJob(read: (job: JobReading) => Value | null, absent: Value): Reader {
  return async (at) => {
    const job = await at.job();
    return (job && read(job)) ?? absent;
  };
}

function ofPredicate(read: (predicate: Predicate) => Value | null, absent: Value): Reader {
  return async (at) => {
    const receipt = await at.receipt();
    return (receipt && read(receipt.predicate)) ?? absent;
  };
}

const isChallenge = ({ action }: Observation): boolean => "challenge" in action.parameters;

const READERS: Readonly<Record<FactName, Reader>> = {
  ...COUNTS,
  now: (at) => at.now(),
  actorAddress: async ({ db, action }) => (await addressOfAccount(db, action.context.actor)) ?? NO_ADDRESS,
  roster: ({ db }) => readRoster(db),
  policyInForce: ({ policy }) => policy,

  escrowChainId: ({ escrow }) => escrow.ledger.chainId,
  escrowContract: ({ escrow }) => escrow.ledger.contract,
  escrowToken: ({ escrow }) => escrow.ledger.token.address,

  jobState: ofJob((job) => job.state, "none"),
  jobDeadline: ofJob((job) => job.deadline, 0),
  jobHold: ofJob((job) => job.hold && job.hold.replace("-", "_"), "none"),
  jobTask: ofJob((job) => job.terms.task, NO_DIGEST),
  jobClient: ofJob((job) => job.terms.client, NO_ADDRESS),
  jobReviewer: ofJob((job) => job.terms.reviewer, NO_ADDRESS),
  jobBounty: ofJob((job) => job.terms.bounty, "0"),
  // The id binds the terms, so the gate's own copy will do, and a report is taken while the ledger is out of reach.
  jobIsolation: async (at) =>
    isChallenge(at)
      ? (await challengeOf(at)).isolation
      : (((await findTerms(at.db, at.jobId)) ?? (await at.job()))?.terms.isolation ?? "microvm"),
  jobAgent: ofJob((job) => job.agent, NO_ADDRESS),
  jobPatch: ofJob((job) => job.patch, NO_DIGEST),
  jobSubmittedAt: ofJob(submittedAt, 0),
  jobVerdict: ofJob((job) => job.verdict, "NONE"),
  jobReceipt: ofJob((job) => job.receipt, NO_DIGEST),
  jobKeyRevoked: ofJob((job) => job.keyRevoked, false),
  jobPaid: ofJob((job) => job.outcome === "pay", false),
  termsSigned: async ({ db, jobId }) => (await findTerms(db, jobId)) !== undefined,
  termsTask: async ({ db, jobId }) => (await findTerms(db, jobId))?.task ?? NO_DIGEST,
  gracePeriod: ofJob(gracePeriod, 0),

  taskScreening: async (at) => (await at.task())?.screening ?? "not_admitted",
  taskOwner: async (at) => (await at.task())?.owner ?? noTask(),
  taskSealed: async (at) => ((await at.task()) ?? noTask()).task !== null,
  taskApproved: async (at) => Boolean((await at.task())?.approved_at),
  taskWarnings: async (at) => (await at.task())?.warnings ?? 0,
  taskErased: async (at) => (await at.task())?.erased ?? false,
  async taskBeliefs(at) {
    const found = await at.task();
    return readGrounds(at.db, found?.task ?? NO_DIGEST, found?.screening === "proven");
  },
  taskLiveJobs: async (at) => (await at.taskJobs()).live,
  taskFundableUntil: async (at) => (await at.taskJobs()).fundableUntil,

  attemptWorker: async (at) => (await attemptOf(at)).worker,
  runWorker: async (at) => (await runOf(at)).worker,
  runSandbox: async (at) => (await (isChallenge(at) ? challengeAttemptOf : runOf)(at)).sandbox,
  runReported: async (at) => (await runOf(at)).fault !== null,
  runsOver: async (at) => isPastVerdict(await at.job()) || areRunsOver(at.db, at.jobId),
  challengeOpen: async (at) => (await challengeOf(at)).result === null,
  challengeAttempts: async (at) => (await attemptsAt(at.db, (await challengeOf(at)).id)).length,

  receiptId: async (at) => (await at.receipt())?.receipt ?? NO_DIGEST,
  receiptJob: async (at) => (await at.receipt())?.job ?? NO_DIGEST,
  receiptPatch: async (at) => (await at.receipt())?.patch ?? NO_DIGEST,
  receiptTask: ofPredicate(({ task }) => task.digest, NO_DIGEST),
  receiptPolicy: ofPredicate(({ policy }) => policy, NO_DIGEST),
  receiptVerdict: ofPredicate(({ verdict }) => verdict, "NONE"),
  receiptReason: async (at) => (await at.receipt())?.predicate.reason ?? noPayload(),
  receiptRuns: ofPredicate(({ counts }) => counts.runs, 0),
  receiptSandbox: ofPredicate(
    ({ sandbox }) => ISOLATIONS.find((name) => name === sandbox.name) ?? null,
    LEAST_ISOLATION,
  ),
  receiptApproved: ofPredicate(({ task }) => task.approved, false),
  hiddenTotal: ofPredicate(({ counts }) => counts.hidden.total, 0),
  hiddenPassed: ofPredicate(({ counts }) => counts.hidden.passed, 0),
  regressionTotal: ofPredicate(({ counts }) => counts.regression.total + counts.inProcess.total, 0),
  regressionPassed: ofPredicate(({ counts }) => counts.regression.passed + counts.inProcess.passed, 0),
  receiptsIssued: async (at) => Number((await at.stored()) !== undefined),

  secondCheck: async (at) => (await at.secondCheck()).opinion,
  secondVerdict: async (at) => (await at.secondCheck()).verdict,

  settlementsSigned: async (at) => Number(Boolean((await at.stored())?.settlement)),
  signedReceipt: async (at) => (await released(at))?.receipt ?? NO_DIGEST,
  signedVerdict: async (at) => (await released(at))?.verdict ?? "NONE",
};

/** Every fact that the action's definition names, from the database and the escrow. Nothing comes from the caller. */
export async function gatherFacts(occasion: Occasion): Promise<Facts> {
  const at = observe(occasion);
  const facts: Record<string, Value> = {};
  for (const name of Object.keys(ACTIONS[at.action.type].facts)) facts[name] = await READERS[name as FactName](at);
  return facts;
}

/** A settlement does not leave the gate ahead of its receipt, which may yet be withheld. */
async function released(at: Observation): Promise<{ receipt: string; verdict: string } | null | undefined> {
  const stored = await at.stored();
  return stored?.released ? stored.settlement : undefined;
}

function noPayload(): never {
  const hint = "Give 64 zeros as `receipt`, and the gate derives the receipt from the job's evidence.";
  throw new Denial("RECEIPT_UNKNOWN", "The gate has made no such receipt.", hint);
}

function isPastVerdict(job: JobReading | undefined): boolean {
  if (job?.state === "submitted") return job.now >= (job.deadline ?? 0);
  return job?.state === "judged" || job?.state === "held" || job?.state === "settled";
}
