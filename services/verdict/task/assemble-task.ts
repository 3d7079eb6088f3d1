import { Refusal } from "../diagnostic.js";
import { PATCH_LIMITS } from "../patch/limits.js";
import { MIB } from "../tree/limits.js";
import { foldersOf } from "../tree/paths.js";
import { fileAt } from "../tree/subtree.js";
import { toUtf8 } from "../tree/to-utf8.js";
import type { Tree } from "../tree/tree.js";
import { FIX_FOLDERS, type FixFolder, isStray, type KnownFixes, MOST_FIXES } from "./known-fixes.js";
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
  alternatives: "Keep only patches that are known to be right in alternatives/, each in a file of its own.",
  wrong: "Keep only patches that are known to be wrong in wrong/, each in a file of its own.",
} as const;

type Part = keyof typeof HINTS;

/** The rules for a task's folder. Anything in it besides the known entries is ignored. */
export function assembleTask(source: TaskSource): Task {
  const settingsFile = readFile(source, "task.yaml", MIB / 4);
  const settings = parseSettings(settingsFile);
  const bugReport = readFile(source, "bug.md", MIB);
  // A reference that is a broken link must not pass for a task without one.
  const hasReference = source.exists("reference.patch");
  const reference = hasReference ? readFile(source, "reference.patch", PATCH_LIMITS.bytes) : undefined;
  const [repo, hidden] = [readFolder(source, "repo"), readFolder(source, "hidden")];
  const fixFolders = FIX_FOLDERS.filter((folder) => source.exists(folder));
  checkSecretsAreApart(source, ["hidden", ...(hasReference ? (["reference.patch"] as const) : []), ...fixFolders]);
  checkListed("repo_tests", settings.repoTests ?? [], "repo", [...repo.keys(), ...hidden.keys()]);
  checkListed("inputs", settings.inputs, "hidden", [...hidden.keys()]);
  const fixes = fixFolders.reduce<KnownFixes>((all, folder) => ({ ...all, ...readFixes(source, folder) }), {});
  return { settings, settingsFile, bugReport, ...(reference && { reference }), repo, hidden, ...fixes };
}

function incomplete(source: TaskSource, part: Part, cause: string, name: string = part): Refusal {
  const path = source.place(name);
  const misnamed = part === "task.yaml" && source.exists("task.yml");
  const hint = misnamed ? "Rename task.yml to task.yaml." : HINTS[part];
  return new Refusal("TASK_INCOMPLETE", `${path} ${cause}.`, { hint, path });
}

function readFile(source: TaskSource, part: Part, mostBytes: number, name: string = part): Buffer {
  const found = source.look(name);
  if (found?.kind !== "file") throw incomplete(source, part, found ? "is not a file" : "is missing", name);
  if (found.size > mostBytes) {
    const path = source.place(name);
    const message = `${path} is larger than ${mostBytes / 1024} KiB.`;
    throw new Refusal("TASK_FILE_TOO_LARGE", message, { hint: "Shorten it.", path });
  }
  const bytes = source.readFile(name);
  if (toUtf8(bytes)?.bytes.toString().trim() === "") throw incomplete(source, part, "is empty", name);
  return bytes;
}

function readFolder(source: TaskSource, part: Part, { mayBeEmpty = false } = {}): Tree {
  const found = source.look(part);
  if (found?.kind !== "folder") throw incomplete(source, part, found ? "is not a folder" : "is missing");
  const tree = source.readTree(part);
  if (tree.size === 0 && !mayBeEmpty) throw incomplete(source, part, "is empty");
  return tree;
}

/** Each is kept as a plain file, so that a link or an execute bit changes no digest. */
function readFixes(source: TaskSource, folder: FixFolder): KnownFixes {
  const names = [...readFolder(source, folder, { mayBeEmpty: true }).keys()].filter((name) => !isStray(name));
  if (names.length > MOST_FIXES) {
    const path = source.place(folder);
    const hint = "Keep those that differ most. Screening judges each one in full.";
    throw new Refusal("TREE_TOO_LARGE", `${path} holds more than ${MOST_FIXES} patches.`, { hint, path });
  }
  const patches = names.map((name) => fileAt(name, readFile(source, folder, PATCH_LIMITS.bytes, `${folder}/${name}`)));
  return patches.length > 0 ? { [folder]: new Map(patches) } : {};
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
