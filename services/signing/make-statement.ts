import { packageVersion } from "../../sandbox/package-root.js";
import { PINNED } from "../../sandbox/sandbox.js";
import { formatTime } from "../../verifier-js/format/scalars.js";
import {
  MAX_LISTED,
  MAX_TEXT,
  type Predicate,
  PREDICATE_TYPE,
  type Statement,
  STATEMENT_TYPE,
} from "../../verifier-js/format/statement.js";
import { countEvidence } from "../verdict/counts.js";
import type { Judgement } from "../verdict/judging/judgement.js";
import { fairnessOf } from "../verdict/screening/fairness.js";
import { jsonDigest, saltedDigest } from "../verdict/screening/seal.js";

/** A judgement, or its like for a submission that never reached a sandbox. */
interface Findings extends Omit<Judgement, "decision" | "sandbox"> {
  readonly decision: Pick<Predicate, "verdict" | "reason">;
  readonly sandbox: Omit<Predicate["sandbox"], keyof typeof PINNED>;
}

/** What a local receipt says. Each member is picked by name, so no secret added to the seal can slip in. */
export function makeStatement(judgement: Findings, now: Date): Statement {
  const { seal, evidence, decision, sandbox, setAside } = judgement;
  return {
    _type: STATEMENT_TYPE,
    subject: [{ name: "patch", digest: { sha256: judgement.patchDigest } }],
    predicateType: PREDICATE_TYPE,
    predicate: {
      issuedAt: formatTime(now),
      verdict: decision.verdict,
      reason: decision.reason,
      task: {
        digest: jsonDigest(seal),
        bugReport: seal.files.bugReport,
        baseTree: seal.files.baseTree,
        hiddenTests: seal.files.hiddenTests,
        admitted: evidence.screening === "proven" || evidence.screening === "unproven",
        proven: evidence.screening === "proven",
        approved: false,
        ...fairnessOf(seal),
      },
      candidate: {
        tree: judgement.candidateTree,
        repairs: bounded([...new Set(judgement.repairs)]),
        setAside: { total: setAside.length, paths: bounded(setAside) },
      },
      environment: seal.environment && jsonDigest(seal.environment),
      evidence: saltedDigest(seal.salt, "evidence", jsonDigest(evidence)),
      counts: countEvidence(evidence),
      sandbox: sandboxOf(sandbox),
      fixbondVersion: packageVersion,
      terms: null,
      policy: null,
    },
  };
}

function sandboxOf({
  name,
  version,
  limitedBy,
  image,
  accelerator,
  runtime,
}: Findings["sandbox"]): Predicate["sandbox"] {
  return {
    ...{ name, version: clip(version), limitedBy, ...PINNED },
    ...(image !== undefined && { image }),
    ...(accelerator !== undefined && { accelerator }),
    ...(runtime !== undefined && { runtime: clip(runtime) }),
  };
}

function bounded(texts: readonly string[]): string[] {
  return texts.slice(0, MAX_LISTED).map(clip);
}

function clip(text: string): string {
  // The trip through UTF-8 replaces lone surrogates, which canonical JSON cannot hold.
  const characters = [...Buffer.from(text).toString()];
  return (characters.length > MAX_TEXT ? [...characters.slice(0, MAX_TEXT - 1), "…"] : characters).join("");
}
