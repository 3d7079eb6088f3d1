import type { RunEvidence } from "../../verdict/evidence.js";
import type { Host } from "../../verdict/host.js";
import { candidateOf } from "../../verdict/judging/candidate.js";
import { judgeCandidate } from "../../verdict/judging/judge-candidate.js";
import type { RunReport, SealedTask } from "./interfaces.js";

const CUT_SHORT: RunEvidence = { ending: "sandbox_fault", milliseconds: 0, tests: [] };

/**
 * A worker's part of judging. It leaves nothing of the task or the patch on disk. If it is cut short after a run has
 * finished, it reports that run and a fault: the next attempt must not be a flaky patch's second chance.
 */
export async function runForGate({ task, seal }: SealedTask, patch: Uint8Array, host: Host): Promise<RunReport> {
  const finished: RunEvidence[] = [];
  function onRun(run: RunEvidence): void {
    // A run that ends after the signal may have been ended by it.
    if (!host.signal?.aborted) finished.push(run);
    host.onRun?.(run);
  }
  try {
    const { judgement } = await judgeCandidate(task, seal, candidateOf(task, patch), { ...host, onRun });
    const { runs, control } = judgement.evidence;
    return { sandbox: judgement.sandbox, runs, control };
  } catch (error) {
    if (finished.length === 0) throw error;
    return { sandbox: host.sandbox.description, runs: [...finished, CUT_SHORT], control: null };
  }
}
