import { RequirementError } from "../../../sandbox/environment/requirement-error.js";
import { HostError } from "../../../sandbox/host-error.js";
import type { Expectation } from "../../verdict/challenge/challenge-run.js";
import { openTrials } from "../../verdict/challenge/open-trials.js";
import { runChallenge } from "../../verdict/challenge/run-challenge.js";
import type { Host } from "../../verdict/host.js";
import type { ChallengeReport, SealedTask } from "./interfaces.js";

/** A worker's part of a challenge. An old task's packages may be gone for good, so that is reported, not tried again. */
export async function challengeForGate(
  { task, seal }: SealedTask,
  expected: Expectation,
  patch: Uint8Array,
  host: Host,
): Promise<ChallengeReport> {
  const run = await openTrials(task, seal, patch, host).catch((error: unknown) => {
    if (!(error instanceof RequirementError || error instanceof HostError) || host.signal?.aborted) throw error;
  });
  return { sandbox: host.sandbox.description.name, runs: run ? await runChallenge({ seal, expected, run }) : [] };
}
