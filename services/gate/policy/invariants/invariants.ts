import { ISOLATIONS } from "../../../../verifier-js/format/isolation.js";
import type { ActionType } from "../../actions/actions.js";
import { NO_ADDRESS, NO_DIGEST } from "../../actions/value-types.js";

type Conditions = Readonly<Record<string, string>>;

const MAX_WINDOW = 90 * 24 * 60 * 60;
const WINDOWS = ["claim", "submit", "verdict", "dispute", "review"].map((name) => `parameters.${name}Window`);

const ADMITTED = 'taskScreening in ["proven", "unproven"]';
const AWAITS_SCREENING = "!taskSealed && !taskErased";
const CHALLENGE_IS_OPEN = "challengeOpen && !taskErased";
const AWAITS_VERDICT = 'jobState == "submitted" && now < jobDeadline';
const SECOND_CHECK_AGREES = 'secondCheck == "agree" && secondVerdict == receiptVerdict';
const RECEIPT_IS_THE_JOBS =
  "receiptId == parameters.receipt && receiptJob == parameters.job && receiptTask == jobTask && receiptPatch == jobPatch";
const FREEZABLE = '(jobState == "judged" || (jobState == "held" && jobHold == "dispute")) && now < jobDeadline';

/** CEL has no order for names, so each demand is listed with all that meet it. */
function meetsTerms(sandbox: string): string {
  const meets = (demanded: string, rank: number): string =>
    `(jobIsolation != "${demanded}" || ${sandbox} in ${JSON.stringify(ISOLATIONS.slice(rank))})`;
  return `(${ISOLATIONS.map(meets).join(" && ")})`;
}

/** Only the FAIL for a patch that never came rests on no sandbox. */
const ISOLATED_AS_DEMANDED = `(receiptVerdict == "FAIL" && receiptRuns == 0) || ${meetsTerms("receiptSandbox")}`;

/** Nor does that FAIL rest on any test. */
const RESTS_ON_FACTS = '(receiptVerdict == "FAIL" && receiptRuns == 0) || taskBeliefs == "fact"';

const ANY_SETTLEMENT: Conditions = {
  job_awaits_verdict: AWAITS_VERDICT,
  receipt_is_the_jobs: RECEIPT_IS_THE_JOBS,
  verdict_is_the_receipts: "parameters.verdict == receiptVerdict",
  patch_is_committed: "parameters.patch == jobPatch",
  payee_is_claiming_agent: "parameters.payee == jobAgent",
  one_settlement: "settlementsSigned == 0",
};

const ANY_POST: Conditions = {
  job_awaits_verdict: AWAITS_VERDICT,
  verdict_was_signed:
    'signedVerdict != "NONE" && parameters.verdict == signedVerdict && parameters.receipt == signedReceipt',
  patch_is_committed: "parameters.patch == jobPatch",
  payee_is_claiming_agent: "parameters.payee == jobAgent",
};

const ANY_RECEIPT: Conditions = {
  job_is_submitted: 'jobState == "submitted"',
  receipt_is_the_jobs: RECEIPT_IS_THE_JOBS,
  receipt_names_policy: "receiptPolicy == policyInForce",
  one_receipt: "receiptsIssued == 0",
  approval_was_given: "!receiptApproved || taskApproved",
};

const ANY_ERRATUM: Conditions = {
  task_is_sealed: "taskSealed",
  job_is_the_tasks: `parameters.job == "${NO_DIGEST}" || termsTask == parameters.task`,
  receipt_is_the_jobs: `parameters.receipt == "${NO_DIGEST}" || parameters.receipt == signedReceipt`,
  source_is_the_askers: '(parameters.source == "operator") == (context.role == "operator")',
};

/** Whatever a policy allows must meet each of these, for all inputs. No policy file can change them. */
export const INVARIANTS: Readonly<Partial<Record<ActionType, Conditions>>> = {
  // Anyone else could use up the agent's uploads, and a committed patch that cannot arrive is a FAIL.
  "patch.submit": { only_from_claiming_agent: "actorAddress == jobAgent" },
  // A worker is given hidden tests only for work that is waiting, and is heard only on the work that it was given.
  "task.screen": { awaits_screening: AWAITS_SCREENING },
  "task.seal": { awaits_screening: AWAITS_SCREENING, from_its_worker: "context.actor == attemptWorker" },
  "task.abandon": { awaits_screening: AWAITS_SCREENING },
  "candidate.run": {
    job_awaits_verdict: AWAITS_VERDICT,
    runs_are_needed: "!runsOver",
    sandbox_meets_terms: meetsTerms("parameters.sandbox"),
  },
  "evidence.submit": {
    from_its_worker: "context.actor == runWorker",
    from_its_sandbox: "parameters.sandbox == runSandbox",
    sandbox_meets_terms: meetsTerms("parameters.sandbox"),
    one_report: "!runReported",
    before_the_receipt: "receiptsIssued == 0",
  },
  "challenge.run": { challenge_is_open: CHALLENGE_IS_OPEN, sandbox_meets_terms: meetsTerms("parameters.sandbox") },
  "challenge.report": {
    challenge_is_open: CHALLENGE_IS_OPEN,
    from_its_worker: "context.actor == attemptWorker",
    from_its_sandbox: "parameters.sandbox == runSandbox",
  },
  // Any sooner, and the patch that is yet to come would never run.
  "candidate.abandon": { job_is_submitted: 'jobState == "submitted"' },
  "task.approve": { only_by_its_owner: "context.actor == taskOwner" },
  "task.show": { only_to_its_owner: "context.actor == taskOwner" },
  "hidden_tests.show": {
    only_for_a_held_job: 'jobState == "held" && parameters.task == jobTask',
    only_to_its_reviewer: "actorAddress == jobReviewer",
    terms_are_ours: "termsSigned",
  },
  "fix.show": {
    only_to_its_client: "actorAddress == jobClient",
    passed_or_paid: 'jobPaid || (jobVerdict == "PASS" && jobReceipt == signedReceipt)',
    terms_are_ours: "termsSigned",
  },
  "hidden_tests.erase": {
    no_job_needs_them: "taskLiveJobs == 0 && now >= taskFundableUntil",
    owner_or_operator: 'context.role == "operator" || context.actor == taskOwner',
  },
  "receipt.sign": {
    ...ANY_RECEIPT,
    verdict_needs_agreement: `receiptVerdict == "INCONCLUSIVE" || (${SECOND_CHECK_AGREES})`,
    verdict_needs_isolation: `receiptVerdict == "INCONCLUSIVE" || ${ISOLATED_AS_DEMANDED}`,
    verdict_needs_facts: `receiptVerdict == "INCONCLUSIVE" || ${RESTS_ON_FACTS}`,
    verdict_needs_admitted_task: `receiptVerdict == "INCONCLUSIVE" || ${ADMITTED}`,
    pass_needs_proven_task: 'receiptVerdict != "PASS" || taskScreening == "proven"',
    pass_needs_every_test: `receiptVerdict != "PASS" ||
      (receiptRuns > 0 && hiddenTotal > 0 && hiddenPassed == hiddenTotal && regressionPassed == regressionTotal)`,
    fail_needs_failing_test: `receiptVerdict != "FAIL" || receiptReason == "NO_ACCEPTABLE_PATCH" ||
      (receiptRuns > 0 && (hiddenPassed < hiddenTotal || regressionPassed < regressionTotal))`,
    missing_patch_had_its_grace: `receiptReason != "NO_ACCEPTABLE_PATCH" ||
      (committedUploads == 0 && now >= jobSubmittedAt + gracePeriod)`,
  },
  "terms.sign": {
    task_is_admitted: `${ADMITTED} && !taskErased`,
    task_is_not_refuted: 'taskBeliefs != "noise"',
    unproven_takes_no_deposit: 'taskScreening == "proven" || parameters.deposit == 0',
    bounty_covers_bond: "parameters.bounty > 0 && parameters.bond <= parameters.bounty",
    reviewer_on_roster: "parameters.reviewer in roster",
    reviewer_is_third_party: `parameters.reviewer != parameters.client && parameters.reviewer != "${NO_ADDRESS}"`,
    client_asks_for_own:
      'context.role == "operator" || (context.actor == taskOwner && actorAddress == parameters.client)',
    for_this_escrow:
      "parameters.chainId == escrowChainId && parameters.contract == escrowContract && parameters.token == escrowToken",
    not_yet_funded: 'jobState == "none" && now < parameters.fundBy',
    windows_in_bounds: WINDOWS.map((window) => `${window} >= 1 && ${window} <= ${MAX_WINDOW}`).join(" && "),
  },
  "job.freeze": { within_window: FREEZABLE, receipt_is_posted: "parameters.receipt == jobReceipt" },
  "hold.sign": { ...ANY_SETTLEMENT, only_holds: 'parameters.verdict == "INCONCLUSIVE"' },
  "settlement.sign": {
    ...ANY_SETTLEMENT,
    pass_or_fail: 'parameters.verdict in ["PASS", "FAIL"]',
    task_is_admitted: ADMITTED,
    pass_needs_proven_task: 'parameters.verdict != "PASS" || taskScreening == "proven"',
    second_check_agrees: SECOND_CHECK_AGREES,
    verdict_rests_on_facts: RESTS_ON_FACTS,
    sandbox_meets_terms: ISOLATED_AS_DEMANDED,
  },
  "verdict.post": ANY_POST,
  // The ledger checks the signature. These keep strangers from spending the service's gas.
  "decision.post": {
    job_awaits_review: 'jobState == "held" && now < jobDeadline',
    from_its_reviewer: "actorAddress == jobReviewer",
    terms_are_ours: "termsSigned",
  },
  "job.expire": {
    deadline_has_passed: "now >= jobDeadline",
    // The same call to the contract settles a judged job, so this action must not be a way round payout.send.
    never_a_payout: 'jobState in ["open", "claimed", "submitted", "held"] || (jobState == "judged" && jobKeyRevoked)',
  },
  "payout.send": {
    window_has_closed: "now >= jobDeadline",
    judged_and_not_held: 'jobState == "judged"',
    verdict_is_ours: "!jobKeyRevoked && jobReceipt == signedReceipt && jobVerdict == signedVerdict",
    outcome_follows_verdict: '(parameters.outcome == "pay") == (jobVerdict == "PASS")',
    bounty_goes_to_winner:
      'parameters.amount == jobBounty && parameters.recipient == (jobVerdict == "PASS" ? jobAgent : jobClient)',
    one_payout: "payoutsSent == 0",
  },
  "erratum.sign": ANY_ERRATUM,
};

function all(conditions: Conditions, last: string): string {
  return [...Object.values(conditions), last].map((condition) => `(${condition})`).join(" && ");
}

/** A policy must allow whatever meets one of these. Stopping the money is the safe act, and never needs agreement. */
export const GUARANTEES: Readonly<Partial<Record<ActionType, Conditions>>> = {
  "receipt.sign": { hold_needs_no_agreement: all(ANY_RECEIPT, 'receiptVerdict == "INCONCLUSIVE"') },
  "candidate.abandon": { hold_needs_no_agreement: 'jobState == "submitted"' },
  "hold.sign": { hold_needs_no_agreement: all(ANY_SETTLEMENT, 'receiptVerdict == "INCONCLUSIVE"') },
  "verdict.post": { hold_needs_no_agreement: all(ANY_POST, 'signedVerdict == "INCONCLUSIVE"') },
  "job.freeze": { freeze_needs_no_agreement: `${FREEZABLE} && parameters.receipt == jobReceipt` },
  // Nor can a policy keep the service from admitting a mistake.
  "erratum.sign": { own_erratum_needs_no_agreement: all(ANY_ERRATUM, 'context.role == "service"') },
  // Holding and freezing both begin by reading the job.
  "job.read": { own_read_needs_no_agreement: 'context.role in ["service", "operator"]' },
};
