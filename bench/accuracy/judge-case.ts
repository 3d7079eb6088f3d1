import { availableParallelism, loadavg } from "node:os";
import { countEvidence } from "../../services/verdict/counts.js";
import type { Host } from "../../services/verdict/host.js";
import { candidateOf } from "../../services/verdict/judging/candidate.js";
import { failuresOf } from "../../services/verdict/judging/failures.js";
import { judgeCandidate } from "../../services/verdict/judging/judge-candidate.js";
import { applyPatch } from "../../services/verdict/patch/apply-patch.js";
import type { Case } from "./cases.js";
import type { Result } from "./result.js";

/** Gives one fix to both graders. Nothing is signed. */
export async function judgeCase(one: Case, host: Host, loaded: boolean): Promise<Result> {
  const { id, task, seal, label, kind } = one;
  const patch = one.patch();
  const plain = await one.baseline(applyPatch(task.repo, patch).tree);
  if (one.needsOracle && plain !== (label === "right" ? "PASS" : "FAIL")) return { id, unconfirmed: true };

  const { judgement, trials } = await judgeCandidate(task, seal, candidateOf(task, patch), host);
  const [failure] = failuresOf(judgement.evidence, trials);
  return {
    id,
    task: one.taskName,
    label,
    kind,
    baseline: plain === "PASS" ? "PASS" : "FAIL",
    fixbond: judgement.decision.verdict,
    reason: judgement.decision.reason,
    delegatedComparisons: countEvidence(judgement.evidence).delegatedComparisons,
    detail: failure ? `${failure.test ?? "A run"}: ${failure.message.slice(-500)}` : "",
    loaded,
    load: Math.round((10 * (loadavg()[0] ?? 0)) / availableParallelism()) / 10,
  };
}
