import { decide } from "../../services/verdict/decide.js";
import type { Evidence, RunEvidence } from "../../services/verdict/evidence.js";
import type { Judgement } from "../../services/verdict/judging/judgement.js";
import { sha256 } from "../../services/verdict/tree/tree.js";
import { PATCH, SEAL } from "../../vectors/generator/task.js";

const run: RunEvidence = {
  ending: "completed",
  milliseconds: 400,
  tests: SEAL.tests.hidden.map((id) => ({ id, outcome: "passed", delegated: 0, declined: false, doubted: false })),
};

export const PASSING: Evidence = {
  format: 1,
  screening: "proven",
  requiredRuns: 3,
  limitMilliseconds: 30_000,
  tests: SEAL.tests,
  runs: [run, run, run],
  control: null,
};

/** A judgement of the vectors' patch on the vectors' task. */
export function judgementOf(evidence = PASSING, changes: Partial<Judgement> = {}): Judgement {
  return {
    seal: SEAL,
    patchDigest: sha256(PATCH),
    candidateTree: sha256("tree"),
    repairs: [],
    setAside: [],
    sandbox: { name: "bubblewrap", version: "0.12.0", limitedBy: "rlimit" },
    evidence,
    decision: decide(evidence),
    ...changes,
  };
}
