import type { Host } from "../../verdict/host.js";
import { candidateOf } from "../../verdict/judging/candidate.js";
import { judgeCandidate } from "../../verdict/judging/judge-candidate.js";
import type { RunCandidate } from "./interfaces.js";

/** Runs candidates in this host's sandbox. Receipts name it as the worker `local`. */
export function runLocally(host: () => Promise<Host>): RunCandidate {
  return async ({ task, seal }, patch) => {
    const { judgement } = await judgeCandidate(task, seal, candidateOf(task, patch), await host());
    const { runs, control } = judgement.evidence;
    return { worker: "local", sandbox: judgement.sandbox, runs, control };
  };
}
