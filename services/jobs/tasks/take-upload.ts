import { uploadTask } from "../../gate/steps/screen-upload.js";
import { readArchive } from "../../verdict/archive/read-archive.js";
import { taskOfTree } from "../../verdict/task/task-of-tree.js";
import type { TaskView } from "../../wire/task.js";
import type { Caller } from "../caller.js";
import { contextOf } from "../context-of.js";
import type { Spool } from "../memory/spool.js";
import { inLargeTurn } from "../memory/task-turns.js";
import { requestWork } from "../queue/request-work.js";
import { type TaskParts, viewTask } from "./view-task.js";

export async function takeUpload(parts: TaskParts, caller: Caller, archive: Spool): Promise<TaskView> {
  // Even a small archive may hold a large task.
  const { upload } = await inLargeTurn(caller.name, async () => {
    const task = taskOfTree(await readArchive(archive));
    // Each attempt at one request has the same session, so a crash before the answer leaves no second task.
    return uploadTask(parts.gate, contextOf(caller), task, caller.session);
  });
  // After a crash just here, the queue's sweep finds the unscreened upload.
  await requestWork(parts.db, { kind: "screen", id: upload });
  return viewTask(parts, caller, upload);
}
