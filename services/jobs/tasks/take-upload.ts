import { uploadTask } from "../../gate/steps/screen-upload.js";
import { readArchive } from "../../verdict/archive/read-archive.js";
import { taskOfTree } from "../../verdict/task/task-of-tree.js";
import type { TaskView } from "../../wire/task.js";
import type { Caller } from "../caller.js";
import { contextOf } from "../context-of.js";
import { requestWork } from "../queue/request-work.js";
import { type TaskParts, viewTask } from "./view-task.js";

export async function takeUpload(parts: TaskParts, caller: Caller, archive: Uint8Array): Promise<TaskView> {
  const task = taskOfTree(await readArchive(archive));
  // Each attempt at one request has the same session, so a crash before the answer leaves no second task.
  const { upload } = await uploadTask(parts.gate, contextOf(caller), task, caller.session);
  // After a crash just here, the queue's sweep finds the unscreened upload.
  await requestWork(parts.db, { kind: "screen", id: upload });
  return viewTask(parts, caller, upload);
}
