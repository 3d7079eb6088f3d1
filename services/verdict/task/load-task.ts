import { existsSync, lstatSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { Refusal } from "../diagnostic.js";
import { PATCH_LIMITS } from "../patch/limits.js";
import { fileRefusal } from "../tree/file-refusal.js";
import { MIB } from "../tree/limits.js";
import { foldersOf } from "../tree/paths.js";
import { readTree } from "../tree/read-tree.js";
import { toUtf8 } from "../tree/to-utf8.js";
import type { Tree } from "../tree/tree.js";
import { parseSettings } from "./parse-settings.js";
import type { Task } from "./task.js";

const HINTS = {
  "task.yaml": "Create it with at least a line `title: ...`, or start a task with `fixbond task init`.",
  "bug.md": "Describe the bug in it: it is all that an agent is told.",
  "reference.patch": "Put a fix that is known to be right in it, or remove it.",
  repo: "Copy the buggy code, with its own tests, into it.",
  hidden: "Put the tests that show the bug in it, at the paths they would have in the repo.",
} as const;

type Part = keyof typeof HINTS;

/** Reads a task's folder. Anything in it besides the five known entries is ignored. */
export function loadTask(folder: string): Task {
  try {
    checkIsFolder(folder);
    const settingsFile = readFile(folder, "task.yaml", MIB / 4);
    const settings = parseSettings(settingsFile);
    const bugReport = readFile(folder, "bug.md", MIB);
    // A reference that is a broken link must not pass for a task without one.
    const hasReference = lstatSync(join(folder, "reference.patch"), { throwIfNoEntry: false }) !== undefined;
    const reference = hasReference ? readFile(folder, "reference.patch", PATCH_LIMITS.bytes) : undefined;
    const [repo, hidden] = [readFolder(folder, "repo"), readFolder(folder, "hidden")];
    checkSecretsAreApart(folder, hasReference ? ["hidden", "reference.patch"] : ["hidden"]);
    checkListed("repo_tests", settings.repoTests ?? [], "repo", [...repo.keys(), ...hidden.keys()]);
    checkListed("inputs", settings.inputs, "hidden", [...hidden.keys()]);
    return { settings, settingsFile, bugReport, ...(reference && { reference }), repo, hidden };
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

function incomplete(folder: string, part: Part, cause: string): Refusal {
  const path = join(folder, part);
  const misnamed = part === "task.yaml" && existsSync(join(folder, "task.yml"));
  const hint = misnamed ? "Rename task.yml to task.yaml." : HINTS[part];
  return new Refusal("TASK_INCOMPLETE", `${path} ${cause}.`, { hint, path });
}

function readFile(folder: string, part: Part, mostBytes: number): Buffer {
  const path = join(folder, part);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw incomplete(folder, part, stats ? "is not a file" : "is missing");
  if (stats.size > mostBytes) {
    const message = `${path} is larger than ${mostBytes / 1024} KiB.`;
    throw new Refusal("TASK_FILE_TOO_LARGE", message, { hint: "Shorten it.", path });
  }
  const bytes = readFileSync(path);
  if (toUtf8(bytes)?.bytes.toString().trim() === "") throw incomplete(folder, part, "is empty");
  return bytes;
}

function readFolder(folder: string, part: Part): Tree {
  const stats = statSync(join(folder, part), { throwIfNoEntry: false });
  if (!stats?.isDirectory()) throw incomplete(folder, part, stats ? "is not a folder" : "is missing");
  const tree = readTree(join(folder, part));
  if (tree.size === 0) throw incomplete(folder, part, "is empty");
  return tree;
}

/** The entries may be links, and so one could lie inside another. */
function checkSecretsAreApart(folder: string, secrets: readonly Part[]): void {
  const repo = `${realpathSync(join(folder, "repo"))}/`;
  const exposed = secrets.find((part) => `${realpathSync(join(folder, part))}/`.startsWith(repo));
  if (exposed === undefined) return;
  const path = join(folder, exposed);
  const hint = "Keep the task's folder outside the repo, and use copies in place of links.";
  throw new Refusal("TASK_SECRET_EXPOSED", `${path} lies inside repo/, where agents would see it.`, { hint, path });
}

function checkListed(setting: string, listed: readonly string[], part: Part, paths: readonly string[]): void {
  const known = new Set([".", ...paths, ...foldersOf(paths)]);
  const missing = listed.find((path) => !known.has(path));
  if (missing === undefined) return;
  const shorter = missing.slice(part.length + 1);
  const hint = known.has(shorter) ? `Did you mean "${shorter}"?` : `Name files or folders, relative to ${part}/.`;
  const message = `task.yaml: ${setting} names ${missing}, which is not in ${part}/.`;
  throw new Refusal("TASK_SETTINGS_INVALID", message, { hint, path: "task.yaml" });
}
