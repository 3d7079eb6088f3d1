import { fileAt, under } from "../tree/subtree.js";
import type { Tree } from "../tree/tree.js";
import { fixFoldersOf } from "./known-fixes.js";
import type { Task } from "./task.js";

/** A task as the files of its folder. */
export function taskFiles(task: Omit<Task, "settings">): Tree {
  return new Map([
    fileAt("task.yaml", task.settingsFile),
    fileAt("bug.md", task.bugReport),
    ...(task.reference ? [fileAt("reference.patch", task.reference)] : []),
    ...under("repo", task.repo),
    ...under("hidden", task.hidden),
    ...fixFoldersOf(task).flatMap(([folder, patches]) => under(folder, patches)),
  ]);
}
