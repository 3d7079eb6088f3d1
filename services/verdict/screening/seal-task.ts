import { openSandbox } from "../../../sandbox/open-sandbox.js";
import type { SandboxName } from "../../../sandbox/sandbox.js";
import type { Host } from "../host.js";
import { loadTask } from "../task/load-task.js";
import type { Task } from "../task/task.js";
import type { Seal } from "./seal.js";
import { sealOf } from "./seal-store.js";

export interface SealRequest extends Omit<Host, "sandbox"> {
  readonly folder: string;
  readonly sandbox: SandboxName;
  /** Screen even if a seal is stored. */
  readonly again?: boolean | undefined;
}

/** Reads a task's folder and returns it with its seal. */
export async function sealTask({ folder, again, ...request }: SealRequest): Promise<{ task: Task; seal: Seal }> {
  const task = loadTask(folder);
  const sandbox = await openSandbox(request.sandbox, request.home);
  return { task, seal: await sealOf(task, { ...request, sandbox }, { again }) };
}
