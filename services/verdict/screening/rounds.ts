import type { Limits } from "../../../sandbox/sandbox.js";
import type { TestSets } from "../evidence.js";
import type { OnTest } from "../runner/side-by-side.js";
import type { Delegations, Mode, SessionResult, TestRunner } from "../runner/test-runner.js";
import type { Tree } from "../tree/tree.js";
import type { Usage } from "./limits.js";
import { passedSoundly } from "./sort-tests.js";
import { survey } from "./survey.js";

/** One run of a task's chosen tests at screening. */
export interface Round {
  readonly bridged: SessionResult;
  readonly alone: SessionResult | undefined;
}

export interface RoundRequest {
  readonly code: Tree;
  readonly tests: TestSets;
  readonly limits: Limits;
  /** Given these, the round is held to them. Otherwise it records its own. */
  readonly delegations?: Delegations;
}

export async function runRound(
  runner: TestRunner,
  { code, tests, limits, delegations }: RoundRequest,
  onTest?: OnTest,
): Promise<Round> {
  const mode: Mode = delegations ? { kind: "judging", delegations } : { kind: "recording", stopChattyTests: false };
  const only = [...tests.hidden, ...tests.regression];
  const bridged = await survey(runner, { code, mode, only, limits, onTest }, new Set(tests.hidden));
  const alone =
    tests.inProcess.length === 0
      ? undefined
      : await survey(runner, { code, mode: { kind: "in-process" }, only: tests.inProcess, limits });
  return { bridged, alone };
}

export function usageOf({ bridged, alone }: Round): Usage {
  return {
    milliseconds: bridged.milliseconds + (alone?.milliseconds ?? 0),
    peakMemoryMb: Math.max(bridged.peakMemoryMb, alone?.peakMemoryMb ?? 0),
  };
}

/** Whether a test passed in all of some rounds, in none, or in only some. */
export function record(rounds: readonly Round[], side: keyof Round, id: string): "always" | "never" | "sometimes" {
  const passes = rounds.filter(({ [side]: session }) => session !== undefined && passedSoundly(session, id)).length;
  return passes === rounds.length ? "always" : passes === 0 ? "never" : "sometimes";
}
