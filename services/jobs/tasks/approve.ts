import { approveTask } from "../../gate/steps/own-task.js";
import { Refusal } from "../../verdict/diagnostic.js";
import type { TaskView } from "../../wire/task.js";
import type { Caller } from "../caller.js";
import { contextOf } from "../context-of.js";
import { ownTask, sealedDigest } from "./own-task.js";
import { type TaskParts, viewTask } from "./view-task.js";

/** `digest` is that of the screening which the person read. */
export async function approve(parts: TaskParts, caller: Caller, id: string, digest: string): Promise<TaskView> {
  const task = await ownTask(parts.db, caller, id);
  if (sealedDigest(task) !== digest) {
    const details = { hint: "Read this task's screening, and give the digest that it shows.", path: "digest" };
    throw new Refusal("TASK_MISMATCH", "That is not this task's digest.", details);
  }
  if (task.state !== "admitted") {
    const hint = "Mend what its screening reports, and upload it again.";
    throw new Refusal("TASK_NOT_ADMITTED", "The task was not admitted, so it has no tests to approve.", { hint });
  }
  await approveTask(parts.gate, contextOf(caller), digest);
  return viewTask(parts, caller, id);
}
