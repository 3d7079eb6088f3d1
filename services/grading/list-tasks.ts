import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "../verdict/diagnostic.js";
import { fileRefusal } from "../verdict/tree/file-refusal.js";

/** Each task's folder by its name. An id is only ever looked up here, so it cannot name another path. */
export function listTasks(folder: string): ReadonlyMap<string, string> {
  let names: string[];
  try {
    names = readdirSync(folder);
  } catch (error) {
    throw fileRefusal(error, "TASKS_NOT_FOUND", "read", folder);
  }
  const tasks = names.sort().filter((name) => isTask(join(folder, name)));
  if (tasks.length > 0) return new Map(tasks.map((name) => [name, join(folder, name)]));
  throw new Refusal("TASKS_NOT_FOUND", `${folder} ${isTask(folder) ? "is a single task" : "holds no task"}.`, {
    hint: "Name a folder of tasks, each in a folder that is named by its instance id and has a task.yaml.",
    path: folder,
  });
}

function isTask(folder: string): boolean {
  return existsSync(join(folder, "task.yaml"));
}
