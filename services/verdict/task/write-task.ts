import { rmSync } from "node:fs";
import { join } from "node:path";
import { claimFolder } from "../tree/claim-folder.js";
import type { Entry } from "../tree/tree.js";
import { writeTree } from "../tree/write-tree.js";
import { FIX_FOLDERS, fixFoldersOf } from "./known-fixes.js";
import type { Task } from "./task.js";

/** Writes a task, byte for byte, into a folder that is new or empty. A failure leaves no part of it behind. */
export function writeTask(task: Omit<Task, "settings">, folder: string): void {
  claimFolder(folder);
  const files = new Map<string, Entry>([
    ["task.yaml", { kind: "file", content: task.settingsFile }],
    ["bug.md", { kind: "file", content: task.bugReport }],
  ]);
  if (task.reference) files.set("reference.patch", { kind: "file", content: task.reference });
  try {
    writeTree(task.repo, join(folder, "repo"));
    writeTree(task.hidden, join(folder, "hidden"));
    for (const [name, patches] of fixFoldersOf(task)) writeTree(patches, join(folder, name));
    writeTree(files, folder);
  } catch (error) {
    for (const name of ["repo", "hidden", ...FIX_FOLDERS, ...files.keys()])
      rmSync(join(folder, name), { recursive: true, force: true });
    throw error;
  }
}
