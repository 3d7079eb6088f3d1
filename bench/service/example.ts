import { readFileSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "../../sandbox/package-root.js";
import { loadTask } from "../../services/verdict/task/load-task.js";
import { taskFiles } from "../../services/verdict/task/task-files.js";
import { fileAt } from "../../services/verdict/tree/subtree.js";
import type { Entry } from "../../services/verdict/tree/tree.js";

export const EXAMPLE = join(packageRoot, "examples/billsplit");

export const FIX = readFileSync(join(EXAMPLE, "reference.patch"));

/** The example's files, with the default settings: its own time limit is too short for a task of many files. */
export function exampleFiles(): Map<string, Entry> {
  const example = loadTask(EXAMPLE);
  return new Map([...taskFiles(example), fileAt("task.yaml", `title: ${example.settings.title}\n`)]);
}
