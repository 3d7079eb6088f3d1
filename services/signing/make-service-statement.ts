import { checkStatement } from "../../verifier-js/checks/statement.js";
import { checkTerms } from "../../verifier-js/checks/terms.js";
import { checkVerdict } from "../../verifier-js/checks/verdict.js";
import { canonicalBytes } from "../../verifier-js/encoding/canonical-json.js";
import { NO_TREE, type ServiceMembers } from "../../verifier-js/format/service-members.js";
import type { Predicate, Statement } from "../../verifier-js/format/statement.js";
import type { Terms } from "../../verifier-js/format/terms.js";
import type { Evidence } from "../verdict/evidence.js";
import type { Seal } from "../verdict/screening/seal.js";
import { makeStatement } from "./make-statement.js";

export type ServiceStatement = Statement & { readonly predicate: ServiceMembers };

/** What the gate knows beside the judgement. */
export interface JobFacts {
  readonly terms: Terms;
  /** The claiming agent. */
  readonly payee: string;
  /** The hash of the policy that is to allow the signature. */
  readonly policy: string;
  /** Whether a person approved the screened tests. */
  readonly approved: boolean;
  readonly secondCheck: "agree" | "disagree" | "unsure";
}

type Finding = Pick<Predicate, "verdict" | "reason">;

/** What the service says of a judged patch. Throws if a verifier would refuse it, as for terms of another task. */
export function makeServiceStatement(
  judgement: Parameters<typeof makeStatement>[0],
  job: JobFacts & { readonly worker: string | null },
  now: Date,
): ServiceStatement {
  return withJob(makeStatement(judgement, now), job, job.worker);
}

/** What the service says of a committed digest with no acceptable patch behind it. */
export function makeNoPatchStatement(seal: Seal, patchDigest: string, job: JobFacts, now: Date): ServiceStatement {
  const decision = { verdict: "FAIL", reason: "NO_ACCEPTABLE_PATCH" } as const;
  const sandbox = { name: "none", version: "", limitedBy: "none" };
  const nothingRan = { candidateTree: NO_TREE, repairs: [], setAside: [], sandbox, evidence: noPatchEvidence(seal) };
  return withJob(makeStatement({ seal, patchDigest, decision, ...nothingRan }, now), job, null);
}

/** The evidence of such a receipt: the task's tests, and no run. */
export function noPatchEvidence({ admitted, files, limits, tests }: Seal): Evidence {
  const screening = !admitted ? "not_admitted" : files.reference === null ? "unproven" : "proven";
  return {
    format: 1,
    screening,
    requiredRuns: 0,
    limitMilliseconds: limits.seconds * 1000,
    tests,
    runs: [],
    control: null,
  };
}

function withJob(local: Statement, job: JobFacts, worker: string | null): ServiceStatement {
  const { terms, payee, policy, approved, secondCheck } = job;
  const finding = afterSecondCheck(local.predicate, secondCheck);
  const task = { ...local.predicate.task, approved };
  // A receipt is public, and its paths are the agent's own text, which only a PASS gives away.
  const { candidate: full } = local.predicate;
  const candidate = finding.verdict === "PASS" ? full : { ...full, setAside: { ...full.setAside, paths: [] } };
  const members = { ...finding, task, candidate, terms, payee, worker, policy };
  const statement = { ...local, predicate: { ...local.predicate, ...members } };
  // A payload is stored once for a submission, so one that can never verify must not get that far.
  const { predicate } = checkStatement(canonicalBytes(statement));
  checkTerms(predicate);
  checkVerdict(predicate);
  return statement;
}

function afterSecondCheck({ verdict, reason }: Finding, answer: JobFacts["secondCheck"]): Finding {
  // A hold needs no agreement, and its own reason tells the reviewer more than "unsure" does.
  if (answer === "agree" || (answer === "unsure" && verdict === "INCONCLUSIVE")) return { verdict, reason };
  return { verdict: "INCONCLUSIVE", reason: answer === "disagree" ? "SECOND_CHECK_DISAGREED" : "SECOND_CHECK_UNSURE" };
}
