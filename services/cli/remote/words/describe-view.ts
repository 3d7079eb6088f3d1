import { describeFairness } from "../../../../verifier-js/words/fairness.js";
import type { JobView } from "../../../client/index.js";
import type { JobReading, Ledger } from "../../../escrow/escrow.js";
import { outcomeOfVerdict } from "../../../escrow/shadow/money.js";
import { signerOfTerms } from "../../escrow/terms-file.js";
import { describeJob } from "../../escrow/words/describe-job.js";
import { stakes } from "../../escrow/words/describe-next.js";
import { moment, money, rows } from "../../escrow/words/quantities.js";
import { oneLine } from "./table.js";

/** The job as the ledger has it, by the service's word. Undefined if it was never funded. */
function readingOf(job: JobView): JobReading | undefined {
  const { state } = job;
  return state === "unfunded" || state === "lapsed"
    ? undefined
    : { ...job, state, key: signerOfTerms(job) ?? "unknown" };
}

export function describeView(job: JobView, ledger: Ledger): string[] {
  const tested = `${job.proven ? "proven by a reference" : "unproven"}; ${job.approved ? "a" : "no"} person approved them`;
  return [
    ...rows({ Title: oneLine(job.title) }),
    ...describeJob(job.terms, readingOf(job), ledger),
    ...rows({ Tests: tested, Screening: describeFairness(job) }),
    ...rows({ Reason: job.reason && oneLine(job.reason), Passed: describeCounts(job) }),
    ...(job.submissionsLeft === 0 ? ["You have no submission left on this task: a claim would lose its deposit."] : []),
  ];
}

export function describeCounts({ counts }: JobView): string | undefined {
  if (!counts || counts.runs === 0) return undefined;
  const { hidden, regression, inProcess } = counts;
  const own = `${regression.passed + inProcess.passed} of ${regression.total + inProcess.total}`;
  return `${hidden.passed} of ${hidden.total} hidden and ${own} regression tests, over ${counts.runs} runs`;
}

/** Who can do what next, with the command for it. */
export function describeSteps(job: JobView, ledger: Ledger): string[] {
  const { id, terms } = job;
  const until = `Until ${moment(job.deadline ?? terms.fundBy, job.now)}`;
  const fix = `The client gets the fix with: fixbond job fix ${id} --out fix.patch`;
  switch (job.state) {
    case "unfunded":
      return [`${until}, the client can fund it: fixbond job fund ${id}`];
    case "lapsed":
      return ["The terms were not funded in time. `fixbond post` gets new ones."];
    case "open":
      return [`${until}, an agent can claim it: fixbond job claim ${id}`, `Follow it with: fixbond wait ${id}`];
    case "claimed":
      return [
        `The agent gets the code with: fixbond job download ${id} --out work`,
        `${until}, it must submit: fixbond submit ${id} work --wait`,
      ];
    case "submitted":
      return [`The patch is being judged. Follow it with: fixbond wait ${id}`];
    case "judged":
      return [
        ...(job.verdict === "PASS" ? [fix] : []),
        `${until}, the ${job.verdict === "PASS" ? "client" : "agent"} can dispute, for a bond of ${money(terms.bond, ledger)}: fixbond job dispute ${id}`,
        `After that the job settles by itself: fixbond wait ${id} --settled`,
      ];
    case "held":
      return [`${until}, the reviewer can decide. Follow it with: fixbond wait ${id} --settled`];
    case "settled":
      return [...describeSettlement(job, ledger), ...(job.outcome === "pay" ? [fix] : [])];
  }
}

function describeSettlement(job: JobView, ledger: Ledger): string[] {
  const [reading, { outcome }] = [readingOf(job), job];
  if (!reading || outcome === null) return [];
  // The bond's fate depends on a decision that not every reader may see.
  const known = job.decision !== undefined || outcome !== outcomeOfVerdict(job.verdict);
  const confirmed = job.decision?.outcome === outcomeOfVerdict(job.verdict);
  return [
    `Settled (${outcome}):`,
    ...stakes({ ...reading, disputed: job.disputed && known }, outcome, ledger, confirmed),
    ledger.kind === "shadow"
      ? "In shadow mode no money moves."
      : "A party collects its credit with: fixbond account withdraw",
  ];
}
