import type { Outcome } from "../../../verifier-js/format/decision.js";
import { BURN, type Job } from "../../escrow/job.js";
import { outcomeOfTimeOut, outcomeOfVerdict, stakesOf } from "../../escrow/shadow/money.js";
import { requireJob } from "../../gate/steps/require-job.js";
import { showHold } from "../../gate/steps/review-job.js";
import type { RunEvidence } from "../../verdict/evidence.js";
import type { HoldView } from "../../wire/job.js";
import { beliefsOfHold } from "../beliefs/view-beliefs.js";
import type { Caller } from "../caller.js";
import { contextOf } from "../context-of.js";
import { treeThatRan } from "../downloads/tree-that-ran.js";
import { withRoomFor } from "../memory/task-turns.js";
import type { Parts } from "../parts.js";
import { disputeStatement } from "../records/disputes.js";
import { viewJob } from "../records/view-job.js";
import { listsOf } from "../tasks/view-task.js";
import { requireHeld, reviewedJob } from "./reviewed-job.js";

export async function viewHold(parts: Parts, caller: Caller, id: string): Promise<HoldView> {
  requireHeld(await reviewedJob(parts, caller, id));
  return withRoomFor(parts.db, caller.name, { job: id }, () => gatherHold(parts, caller, id));
}

async function gatherHold(parts: Parts, caller: Caller, id: string): Promise<HoldView> {
  const { db, gate } = parts;
  const job = await requireJob(gate, contextOf(caller), id);
  const { sealed, patch, screeningRuns, report, secondCheck } = await showHold(gate, contextOf(caller), id);
  const ran = patch && (await treeThatRan(db, id, sealed.task, patch));
  return {
    job: await viewJob(parts, caller, id),
    statement: await disputeStatement(parts, id),
    diff: ran?.diff.toString() ?? null,
    setAside: [...(ran?.setAside ?? [])],
    tests: listsOf(sealed.seal.tests),
    limits: sealed.seal.limits,
    runs: {
      base: screeningRuns.base.map(runOf),
      reference: screeningRuns.reference.map(runOf),
      candidate: report?.runs.map(runOf) ?? [],
      control: report?.control ? runOf(report.control) : null,
    },
    secondCheck: [...secondCheck],
    beliefs: await beliefsOfHold(db, id, job.terms.task, sealed.seal),
    outcomes: { pay: sharesOf(job, "pay"), refund: sharesOf(job, "refund"), unwind: sharesOf(job, "unwind") },
    timeOut: outcomeOfTimeOut(job, job.keyRevoked),
  };
}

function runOf(run: RunEvidence): HoldView["runs"]["base"][number] {
  return { ...run, tests: [...run.tests] };
}

function sharesOf(job: Job, outcome: Outcome): HoldView["outcomes"][Outcome] {
  const stakes = stakesOf(job, outcome, outcome === outcomeOfVerdict(job.verdict));
  const total = (account: string | null): string =>
    `${stakes.filter(({ to }) => to === account).reduce((sum, { amount }) => sum + BigInt(amount), 0n)}`;
  return { client: total(job.terms.client), agent: total(job.agent), burnt: total(BURN) };
}
