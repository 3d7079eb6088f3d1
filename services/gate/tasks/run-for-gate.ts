import type { Host } from "../../verdict/host.js";
import { candidateOf } from "../../verdict/judging/candidate.js";
import { judgeCandidate } from "../../verdict/judging/judge-candidate.js";
import type { RunReport, SealedTask } from "./interfaces.js";

/** A worker's part of judging. It leaves nothing of the task or the patch on disk. */
export async function runForGate({ task, seal }: SealedTask, patch: Uint8Array, host: Host): Promise<RunReport> {
  const { judgement } = await judgeCandidate(task, seal, candidateOf(task, patch), host);
  const { runs, control } = judgement.evidence;
  return { sandbox: judgement.sandbox, runs, control };
}
