import { findUploadedTask, type UploadedTask } from "../../gate/records/uploaded-tasks.js";
import type { Database } from "../../store/database.js";
import { Refusal } from "../../verdict/diagnostic.js";
import type { Caller } from "../caller.js";

/** Another account's task gets the very answer that a missing one does. */
export async function ownTask(db: Database, caller: Caller, id: string): Promise<UploadedTask> {
  const task = await findUploadedTask(db, id.toLowerCase());
  if (task && (task.owner === caller.name || caller.role === "operator")) return task;
  throw new Refusal("TASK_NOT_FOUND", "You have no task with that id.", { hint: "List your tasks to find its id." });
}

/** The digest of a task that has been screened and still has its files. */
export function sealedDigest({ state, digest }: UploadedTask): string {
  if (state === "erased") throw new Refusal("TASK_ERASED", "The task has been erased.", { hint: "Upload it again." });
  if (digest !== null) return digest;
  throw new Refusal("TASK_NOT_SCREENED", "The task is still being screened.", { hint: "Ask again when that is over." });
}
