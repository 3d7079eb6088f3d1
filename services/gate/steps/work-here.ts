import type { Isolation } from "../../../verifier-js/format/isolation.js";
import type { Seal } from "../../verdict/screening/seal.js";
import type { Task } from "../../verdict/task/task.js";
import type { Context } from "../actions/actions.js";
import { present } from "../executor/effect.js";
import type { Gate } from "../gate.js";
import type { RunReport, ScreeningReport, SealedTask } from "../tasks/interfaces.js";
import { deniedOn } from "./denied-on.js";
import { startRun, submitEvidence } from "./run-job.js";
import { sealTask, startScreening, uploadTask } from "./screen-upload.js";

// With no server, the calling process is the worker too. Receipts name it `local`.

const asWorker = (context: Context): Context => ({ ...context, actor: "local", role: "worker" });

export async function createTask(
  gate: Gate,
  owner: Context,
  files: Task,
  screen: (task: Task) => Promise<ScreeningReport>,
): Promise<{ upload: string; digest: string; seal: Seal }> {
  const { upload } = await uploadTask(gate, owner, files);
  const { attempt, task } = present(await startScreening(gate, asWorker(owner), upload), "screening attempt");
  const screened = await screen(task);
  return { upload, ...(await sealTask(gate, asWorker(owner), { upload, attempt }, screened)), seal: screened.seal };
}

/** Runs the committed patch until its runs are over. */
export async function runPatch(
  gate: Gate,
  context: Context,
  job: string,
  judge: (sealed: SealedTask, patch: Uint8Array) => Promise<RunReport>,
  sandbox?: Isolation,
): Promise<void> {
  for (;;) {
    const granted = await startRun(gate, asWorker(context), job, sandbox);
    if (!granted) return;
    const report = await judge(granted.sealed, granted.patch);
    try {
      if ((await submitEvidence(gate, asWorker(context), { job, run: granted.run }, report)).runsOver) return;
    } catch (error) {
      // Another process may have judged the job meanwhile.
      if (deniedOn(error).receiptsIssued === undefined) throw error;
      return;
    }
  }
}
