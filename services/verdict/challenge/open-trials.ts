import { buildEnvironment } from "../../../sandbox/environment/build-environment.js";
import type { Host } from "../host.js";
import { candidateOf } from "../judging/candidate.js";
import { controlOf } from "../judging/control.js";
import { pacedSandbox } from "../judging/paced.js";
import { runTrial } from "../judging/run-trial.js";
import { pytestRunner } from "../runner/pytest-runner.js";
import type { Seal } from "../screening/seal.js";
import type { Task } from "../task/task.js";
import type { Challenge } from "./run-challenge.js";

/** The way to make a challenge's runs: as a verdict's are made, with the seal's own tests, limits and packages. */
export async function openTrials(task: Task, seal: Seal, patch: Uint8Array, host: Host): Promise<Challenge["run"]> {
  if (seal.environment === null) throw new Error("The task has no environment.");
  const environment = await buildEnvironment({ ...host, lock: seal.environment });
  const sandbox = await pacedSandbox(task, seal, { ...host, environment });
  const runner = pytestRunner(task, { ...host, sandbox, environment });
  const requests = {
    control: () => controlOf(task, seal),
    base: () => ({ ...seal, code: task.repo }),
    candidate: () => ({ ...seal, code: candidateOf(task, patch).tree }),
  };
  return async ({ tree, arrangement, hashSeed }) => {
    const request = requests[tree]();
    const tests = arrangement === "hidden_only" ? { ...request.tests, regression: [], inProcess: [] } : request.tests;
    const variation = { hashSeed, shuffled: arrangement === "shuffled" };
    return (await runTrial(runner, { ...request, tests, variation })).evidence;
  };
}
