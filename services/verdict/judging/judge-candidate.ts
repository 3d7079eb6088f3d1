import { buildEnvironment } from "../../../sandbox/environment/build-environment.js";
import { firstBeliefs } from "../beliefs/first-beliefs.js";
import { tagOf } from "../beliefs/rules.js";
import { decide } from "../decide.js";
import type { Evidence } from "../evidence.js";
import type { Host } from "../host.js";
import { pytestRunner } from "../runner/pytest-runner.js";
import { type OnTest, sideBySide } from "../runner/side-by-side.js";
import type { TestRunner } from "../runner/test-runner.js";
import type { Seal } from "../screening/seal.js";
import type { Task } from "../task/task.js";
import { treeDigest } from "../tree/tree.js";
import type { Candidate } from "./candidate.js";
import { controlOf } from "./control.js";
import type { Judgement } from "./judgement.js";
import { pacedSandbox } from "./paced.js";
import { runTrial, type Trial } from "./run-trial.js";

export interface Trials {
  readonly runs: readonly Trial[];
  readonly control?: Trial | undefined;
}

/** Runs a candidate against a sealed task. The trials hold what only the task's owner may read. */
export async function judgeCandidate(
  task: Task,
  seal: Seal,
  candidate: Candidate,
  host: Host,
): Promise<{ judgement: Judgement; trials: Trials }> {
  let trials: Trials = { runs: [] };
  if (seal.admitted && seal.environment !== null) {
    const onProgress = (text: string): void => host.progress.step(text);
    const environment = await buildEnvironment({ ...host, lock: seal.environment, onProgress });
    const sandbox = await pacedSandbox(task, seal, { ...host, environment });
    trials = await runTrials(pytestRunner(task, { ...host, sandbox, environment }), task, seal, candidate, host);
  }
  const evidence = evidenceOf(task, seal, trials);
  const judgement = {
    seal,
    patchDigest: candidate.patchDigest,
    candidateTree: treeDigest(candidate.tree),
    repairs: [...new Set(candidate.repairs.map(({ code }) => code))],
    setAside: candidate.setAside,
    sandbox: host.sandbox.description,
    evidence,
    decision: decide(evidence),
  };
  return { judgement, trials };
}

export async function runTrials(
  runner: TestRunner,
  task: Task,
  seal: Seal,
  candidate: Candidate,
  { progress, onRun }: Pick<Host, "progress" | "onRun">,
): Promise<Trials> {
  async function run(onTest: OnTest): Promise<Trial> {
    const trial = await runTrial(runner, { ...seal, code: candidate.tree }, onTest);
    onRun?.(trial.evidence);
    return trial;
  }
  const control = (onTest: OnTest): Promise<Trial> => runTrial(runner, controlOf(task, seal), onTest);

  progress.step(`Judging the patch, ${task.settings.runs === 1 ? "once" : `${task.settings.runs} times`}`);
  const runs = await sideBySide(Array<typeof run>(task.settings.runs).fill(run), progress);
  // Without a control, this is the reason exactly when the runs would otherwise give a FAIL.
  if (decide(evidenceOf(task, seal, { runs })).reason !== "CONTROL_FAILED") return { runs };

  const timedOut = runs.some(({ evidence }) => evidence.ending === "time_limit");
  progress.step(timedOut ? "Running the patch again, beside the control" : "Running the control");
  const [checked, ...repeat] = await sideBySide(timedOut ? [control, run] : [control], progress, 2);
  return { runs: [...runs, ...repeat], control: checked };
}

export function evidenceOf(task: Task, seal: Seal, { runs, control }: Trials): Evidence {
  const refusal = seal.diagnostics.some(({ code }) => code === "BASE_UNSTABLE") ? "base_unstable" : "not_admitted";
  return {
    format: 1,
    screening: !seal.admitted ? refusal : task.reference ? "proven" : "unproven",
    requiredRuns: task.settings.runs,
    limitMilliseconds: seal.limits.seconds * 1000,
    tests: seal.tests,
    runs: runs.map(({ evidence }) => evidence),
    control: control?.evidence ?? null,
    beliefs: firstBeliefs(seal).map(({ source, stance, ...claim }) => ({ ...claim, tag: tagOf([{ source, stance }]) })),
  };
}
