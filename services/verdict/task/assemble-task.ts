import { Refusal } from "../diagnostic.js";
import { PATCH_LIMITS } from "../patch/limits.js";
import { MIB } from "../tree/limits.js";
import { foldersOf } from "../tree/paths.js";
import { toUtf8 } from "../tree/to-utf8.js";
import type { Tree } from "../tree/tree.js";
import { parseSettings } from "./parse-settings.js";
import type { Task } from "./task.js";

/** A task's folder, on disk or in memory. Each function takes the name of an entry, and all but two follow links. */
export interface TaskSource {
  /** What a message calls it. */
  place(name: string): string;
  /** True of a broken link too. */
  exists(name: string): boolean;
  look(name: string): { readonly kind: "file" | "folder" | "other"; readonly size: number } | undefined;
  realPath(name: string): string;
  readFile(name: string): Buffer;
  readTree(name: string): Tree;
}

const HINTS = {
  "task.yaml": "Create it with at least a line `title: ...`, or start a task with `fixbond task init`.",
  "bug.md": "Describe the bug in it: it is all that an agent is told.",
  "reference.patch": "Put a fix that is known to be right in it, or remove it.",
  repo: "Copy the buggy code, with its own tests, into it.",
  hidden: "Put the tests that show the bug in it, at the paths they would have in the repo.",
} as const;

type Part = keyof typeof HINTS;

/** The rules for a task's folder. Anything in it besides the five known entries is ignored. */
export function assembleTask(source: TaskSource): Task {
  const settingsFile = readFile(source, "task.yaml", MIB / 4);
  const settings = parseSettings(settingsFile);
  const bugReport = readFile(source, "bug.md", MIB);
  // A reference that is a broken link must not pass for a task without one.
  const hasReference = source.exists("reference.patch");
  const reference = hasReference ? readFile(source, "reference.patch", PATCH_LIMITS.bytes) : undefined;
  const [repo, hidden] = [readFolder(source, "repo"), readFolder(source, "hidden")];
  checkSecretsAreApart(source, hasReference ? ["hidden", "reference.patch"] : ["hidden"]);
  checkListed("repo_tests", settings.repoTests ?? [], "repo", [...repo.keys(), ...hidden.keys()]);
  checkListed("inputs", settings.inputs, "hidden", [...hidden.keys()]);
  return { settings, settingsFile, bugReport, ...(reference && { reference }), repo, hidden };
}

function incomplete(source: TaskSource, part: Part, cause: string): Refusal {
  const path = source.place(part);
  const misnamed = part === "task.yaml" && source.exists("task.yml");
  const hint = misnamed ? "Rename task.yml to task.yaml." : HINTS[part];
  return new Refusal("TASK_INCOMPLETE", `${path} ${cause}.`, { hint, path });
}

function readFile(source: TaskSource, part: Part, mostBytes: number): Buffer {
  const found = source.look(part);
  if (found?.kind !== "file") throw incomplete(source, part, found ? "is not a file" : "is missing");
  if (found.size > mostBytes) {
    const path = source.place(part);
    const message = `${path} is larger than ${mostBytes / 1024} KiB.`;
    throw new Refusal("TASK_FILE_TOO_LARGE", message, { hint: "Shorten it.", path });
  }
  const bytes = source.readFile(part);
  if (toUtf8(bytes)?.bytes.toString().trim() === "") throw incomplete(source, part, "is empty");
  return bytes;
}

function readFolder(source: TaskSource, part: Part): Tree {
  const found = source.look(part);
  if (found?.kind !== "folder") throw incomplete(source, part, found ? "is not a folder" : "is missing");
  const tree = source.readTree(part);
  if (tree.size === 0) throw incomplete(source, part, "is empty");
  return tree;
}

/** The entries may be links, and so one could lie inside another. */
function checkSecretsAreApart(source: TaskSource, secrets: readonly Part[]): void {
  const repo = `${source.realPath("repo")}/`;
  const exposed = secrets.find((part) => `${source.realPath(part)}/`.startsWith(repo));
  if (exposed === undefined) return;
  const path = source.place(exposed);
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
