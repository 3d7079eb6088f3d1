import { sha256Hex } from "../../../verifier-js/crypto/sha256-hex.js";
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
import { decide } from "../../verdict/decide.js";
import type { Evidence } from "../../verdict/evidence.js";
import { candidateOf } from "../../verdict/judging/candidate.js";
import { evidenceOf } from "../../verdict/judging/judge-candidate.js";
import { treeDigest } from "../../verdict/tree/tree.js";
import { Denial } from "../denial.js";
import { gracePeriod, submittedAt } from "../facts/grace-period.js";
import type { GateParts } from "../gate.js";
import { findUpload, readJob } from "../records/jobs.js";
import { standingReport } from "../records/runs.js";
import { answersOn, isDisagreement, recordAnswers } from "../records/second-checks.js";
import type { Opinion } from "../second-check/second-check.js";
import type { RunReport, SealedTask } from "../tasks/interfaces.js";

interface Grounds {
  readonly evidence: Evidence;
  statement(job: JobFacts, now: Date): ServiceStatement;
}

/** Derives a job's verdict from its stored evidence, has it second-checked, and returns the payload to be signed. */
export async function draftReceipt(parts: GateParts, id: string, policy: string): Promise<Uint8Array> {
  const { db, escrow, tasks, clock } = parts;
  const job = await readJob(db, escrow, id);
  if (job?.state !== "submitted" || job.patch === null || job.agent === null) {
    const message = `The job is ${job?.state ?? "not funded"}, so it awaits no verdict.`;
    throw new Denial("NOT_SUBMITTED", message, "A receipt is issued once the agent has committed a patch's digest.");
  }
  const sealed = await tasks.open(job.terms.task);
  const patch = (await findUpload(db, id, job.patch)) ?? null;
  const grounds = patch ? ran(sealed, patch, await standingReport(db, id)) : nothingCame(sealed, job, job.patch);

  const [known, now] = [{ terms: job.terms, payee: job.agent, policy, approved: false }, clock()];
  const payloadIf = (secondCheck: Opinion): Uint8Array =>
    canonicalBytes(grounds.statement({ ...known, secondCheck }, now));
  if ((await answersOn(db, id)).some(isDisagreement)) return payloadIf("disagree");

  const proposal = { evidence: grounds.evidence, salt: sealed.seal.salt, bugReport: sealed.task.bugReport, patch };
  const finding = await (await parts.secondCheck()).checkVerdict({ ...proposal, payload: payloadIf("agree") });
  const payload = payloadIf(finding.opinion);
  const about = { job: id, receipt: sha256Hex(payload), policy };
  await recordAnswers(parts, about, [...finding.answers, { ...finding, channel: "verdict" }]);
  return payload;
}

function ran({ task, seal }: SealedTask, patch: Uint8Array, report: RunReport | undefined): Grounds {
  if (!report) throw new Denial("NOT_RUN", "The committed patch has not been run.", "Run the candidate first.");
  const { patchDigest, tree, repairs, setAside } = candidateOf(task, patch);
  const { runs, control, sandbox, worker } = report;
  const evidence = { ...evidenceOf(task, seal, { runs: [] }), runs, control };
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
