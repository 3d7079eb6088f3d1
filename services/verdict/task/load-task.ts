import { lstatSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { Refusal } from "../diagnostic.js";
import { fileRefusal } from "../tree/file-refusal.js";
import { readTree } from "../tree/read-tree.js";
import { assembleTask } from "./assemble-task.js";
import type { Task } from "./task.js";

/** Reads a task's folder. */
export function loadTask(folder: string): Task {
  const place = (name: string): string => join(folder, name);
  try {
    checkIsFolder(folder);
    return assembleTask({
      place,
      exists: (name) => lstatSync(place(name), { throwIfNoEntry: false }) !== undefined,
      look(name) {
        const stats = statSync(place(name), { throwIfNoEntry: false });
        return stats && { kind: stats.isFile() ? "file" : stats.isDirectory() ? "folder" : "other", size: stats.size };
      },
      realPath: (name) => realpathSync(place(name)),
      readFile: (name) => readFileSync(place(name)),
      readTree: (name) => readTree(place(name)),
    });
  } catch (error) {
    throw fileRefusal(error, "TASK_UNREADABLE", "read", folder);
  }
}

function checkIsFolder(folder: string): void {
  const stats = statSync(folder, { throwIfNoEntry: false });
  if (stats?.isDirectory()) return;
  const hint = folder.endsWith("task.yaml")
    ? `Name the folder that holds it: ${dirname(folder)}`
    : "Name a task's folder. `fixbond task init` and `fixbond task from-commit` make one.";
  const message = `The task ${folder} ${stats ? "is not a folder" : "does not exist"}.`;
  throw new Refusal("TASK_NOT_FOUND", message, { hint, path: folder });
}
