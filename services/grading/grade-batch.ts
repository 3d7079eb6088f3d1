import { rmSync } from "node:fs";
import { availableParallelism } from "node:os";
import { setImmediate as nextTurn } from "node:timers/promises";
import { withLock } from "../../sandbox/with-lock.js";
import { createVerifier } from "../../verifier-js/verify.js";
import { openLocalSigner } from "../signing/keys/open-local-signer.js";
import type { Host } from "../verdict/host.js";
import { writeWhole } from "../verdict/write-whole.js";
import type { Grade } from "./grade.js";
import type { GradeFolder } from "./grade-folder.js";
import { gradePrediction } from "./grade-prediction.js";
import { inParallel } from "./in-parallel.js";
import type { Prediction, Predictions } from "./predictions/parse-predictions.js";
import { SharedTask } from "./shared-task.js";
import { summarise, type Summary } from "./summary.js";

export interface Batch extends Predictions {
  /** Each task's folder, by instance id. */
  readonly tasks: ReadonlyMap<string, string>;
  readonly folder: GradeFolder;
  /** How many patches are judged at once. */
  readonly jobs?: number | undefined;
  readonly onGrade: (grade: Grade) => void;
}

/** Grades every prediction that the folder has no standing receipt for, and writes the summary of them all. */
export async function gradeBatch(batch: Batch, host: Host): Promise<Summary> {
  const { folder, tasks, diagnostics, jobs = defaultJobs(), onGrade } = batch;
  // A host that cannot sign stops here, before any patch has run.
  const { trust } = await openLocalSigner(host.home, new Date());
  const grader = { host, folder, verify: createVerifier({ root: trust.root, keys: JSON.stringify(trust.envelope) }) };

  const gradeAll = async (): Promise<Summary> => {
    // An interrupted run must not leave an earlier summary to be taken for its own.
    rmSync(folder.summaryPath, { force: true });
    const grades: Grade[] = [];
    await inParallel(withTasks(batch, host), jobs, async ([prediction, task]) => {
      // Rows that need no sandbox never wait, and would keep a signal from being heard.
      await nextTurn();
      host.signal?.throwIfAborted();
      const outcome = await gradePrediction(prediction, task, grader);
      const grade = { instance_id: prediction.id, model_name_or_path: prediction.model, ...outcome };
      grades.push(grade);
      onGrade(grade);
    });
    const summary = summarise([...tasks.keys()], grades, diagnostics);
    writeWhole(folder.summaryPath, `${JSON.stringify(summary, null, 2)}\n`, 0o644);
    return summary;
  };
  return withLock(folder.lockPath, gradeAll, host.signal);
}

/** A patch's three runs go side by side. Far more runs than cores would bring honest patches near their time limit. */
function defaultJobs(): number {
  const cores = availableParallelism();
  return Math.min(cores, Math.max(2, Math.ceil(cores / 3)));
}

/** In the order of their ids, so that only the tasks in hand are in memory. */
function* withTasks({ predictions, tasks }: Batch, host: Host): Generator<[Prediction, SharedTask | undefined]> {
  let current: { id: string; task: SharedTask | undefined } | undefined;
  for (const prediction of predictions.toSorted((a, b) => (a.id < b.id ? -1 : Number(a.id > b.id)))) {
    const folder = tasks.get(prediction.id);
    if (current?.id !== prediction.id) {
      current = { id: prediction.id, task: folder === undefined ? undefined : new SharedTask(folder, host) };
    }
    yield [prediction, current.task];
  }
}
