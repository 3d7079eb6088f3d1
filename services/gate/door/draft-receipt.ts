import { canonicalBytes } from "../../../verifier-js/encoding/canonical-json.js";
import { formatTime } from "../../../verifier-js/format/scalars.js";
import type { JobReading } from "../../escrow/escrow.js";
import {
  type JobFacts,
  makeNoPatchStatement,
  makeServiceStatement,
  noPatchEvidence,
  type ServiceStatement,
} from "../../signing/make-service-statement.js";
import type { TaggedBelief } from "../../verdict/beliefs/belief.js";
import { decide } from "../../verdict/decide.js";
import type { Evidence } from "../../verdict/evidence.js";
import { candidateOf } from "../../verdict/judging/candidate.js";
import { evidenceOf } from "../../verdict/judging/judge-candidate.js";
import { sha256, treeDigest } from "../../verdict/tree/tree.js";
import { Denial } from "../denial.js";
import { gracePeriod, submittedAt } from "../facts/grace-period.js";
import type { GateParts } from "../gate.js";
import { taggedBeliefs } from "../records/beliefs.js";
import { findTerms, readJob } from "../records/jobs.js";
import { openPatch } from "../records/patches.js";
import { areRunsOver, openReports, standingReport } from "../records/runs.js";
import { answersOn, isDisagreement, recordAnswers } from "../records/second-checks.js";
import { findTask } from "../records/uploaded-tasks.js";
import type { Opinion } from "../second-check/second-check.js";
import type { KeptReport, SealedTask } from "../tasks/interfaces.js";

/** A payload that is not yet stored, and how many reports it rests on. */
export interface Draft {
  readonly payload: Uint8Array;
  readonly reports: number;
}

const NO_SANDBOX = { name: "none", version: "", limitedBy: "none" };

interface Grounds {
  readonly evidence: Evidence;
  statement(job: JobFacts, now: Date): ServiceStatement;
}

/** Derives a job's verdict from its stored evidence, has it second-checked, and returns the payload to be signed. */
export async function draftReceipt(parts: GateParts, id: string, policy: string): Promise<Draft> {
  const { db, escrow, tasks, clock } = parts;
  const job = await readJob(db, escrow, id);
  if (job?.state !== "submitted" || job.patch === null || job.agent === null) {
    const message = `The job is ${job?.state ?? "not funded"}, so it awaits no verdict.`;
    throw new Denial("NOT_SUBMITTED", message, "A receipt is issued once the agent has committed a patch's digest.");
  }
  const { task } = job.terms;
  const sealed = await tasks.open(task);
  const committed = { task, job: id, patch: job.patch };
  const patch = (await openPatch(db, tasks, committed)) ?? null;
  if (patch && !(await areRunsOver(db, id))) {
    throw new Denial("NOT_RUN", "The committed patch has no finished run.", "Run the candidate, or abandon its runs.");
  }
  if (!patch && (await findTerms(db, id))?.restored) {
    const message = "The job was restored from a backup, so its patch may have come and been lost.";
    throw new Denial("PATCH_AWAITED", message, "Upload the patch again. Without it, the job unwinds.");
  }
  const reports = await openReports(db, tasks, committed);
  const grounds = patch
    ? ran(sealed, patch, standingReport(reports), await taggedBeliefs(db, task, sealed.seal))
    : nothingCame(sealed, job, job.patch);

  const approved = Boolean((await findTask(db, task))?.approved_at);
  const [known, now] = [{ terms: job.terms, payee: job.agent, policy, approved }, clock()];
  const payloadIf = (secondCheck: Opinion): Uint8Array =>
    canonicalBytes(grounds.statement({ ...known, secondCheck }, now));
  if ((await answersOn(db, id)).some(isDisagreement))
    return { payload: payloadIf("disagree"), reports: reports.length };

  const proposal = { evidence: grounds.evidence, salt: sealed.seal.salt, bugReport: sealed.task.bugReport, patch };
  const finding = await (await parts.secondCheck()).checkVerdict({ ...proposal, payload: payloadIf("agree") });
  const payload = payloadIf(finding.opinion);
  const about = { task, job: id, receipt: sha256(payload), policy };
  await recordAnswers(parts, about, [...finding.answers, { ...finding, channel: "verdict" }]);
  return { payload, reports: reports.length };
}

/** With no report, the evidence has too few runs, and the verdict rules hold the job for a SANDBOX_FAULT. */
function ran(
  { task, seal }: SealedTask,
  patch: Uint8Array,
  report: KeptReport | undefined,
  beliefs: readonly TaggedBelief[],
): Grounds {
  const { patchDigest, tree, repairs, setAside } = candidateOf(task, patch);
  const { runs, control, sandbox, worker } = report ?? { runs: [], control: null, sandbox: NO_SANDBOX, worker: null };
  const evidence = { ...evidenceOf(task, seal, { runs: [] }), runs, control, beliefs };
  const candidate = {
    patchDigest,
    candidateTree: treeDigest(tree),
    repairs: repairs.map(({ code }) => code),
    setAside,
  };
  const judgement = { seal, ...candidate, sandbox, evidence, decision: decide(evidence) };
  return { evidence, statement: (job, now) => makeServiceStatement(judgement, { ...job, worker }, now) };
}

function nothingCame({ seal }: SealedTask, job: JobReading, digest: string): Grounds {
  // The policy checks this too, but only of a FAIL. Here it also stops an unsure second check from holding the job early.
  const end = submittedAt(job) + gracePeriod(job);
  if (job.now < end) {
    const message = `The committed patch may still arrive, until ${formatTime(new Date(end * 1000))}.`;
    throw new Denial("PATCH_AWAITED", message, "Upload the patch, or ask again from then on.");
  }
  return { evidence: noPatchEvidence(seal), statement: (facts, now) => makeNoPatchStatement(seal, digest, facts, now) };
}
