import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { readJsonFile } from "../../../verifier-js/encoding/read-json-file.js";
import { Refusal } from "../diagnostic.js";
import { fileRefusal } from "../tree/file-refusal.js";
import { MIB } from "../tree/limits.js";
import { readTree } from "../tree/read-tree.js";
import { subtree } from "../tree/subtree.js";
import { type Tree, treeDigest } from "../tree/tree.js";
import { BASE_FOLDER, type Download, JOB_FILE, jobFileSchema } from "./download.js";
import { parseSettings } from "./parse-settings.js";

/** A download whose `repo` is the base. `edited` reads repo/ as the agent has left it. */
export interface OpenedDownload extends Download {
  edited(): Tree;
}

const MOST_FILE_BYTES = 8 * MIB;

export function readDownload(folder: string): OpenedDownload {
  const stats = (name: string) => statSync(join(folder, name), { throwIfNoEntry: false });
  const file = (name: string): Buffer | undefined => {
    const found = stats(name);
    return found?.isFile() && found.size <= MOST_FILE_BYTES ? readFileSync(join(folder, name)) : undefined;
  };
  try {
    return assemble(folder, file, (name) => (stats(name)?.isDirectory() ? readTree(join(folder, name)) : new Map()));
  } catch (error) {
    throw fileRefusal(error, "DOWNLOAD_INVALID", "read", folder);
  }
}

/** From an archive's files. `place` names it in messages. */
export function downloadOfTree(files: Tree, place: string): OpenedDownload {
  return assemble(
    place,
    (name) => files.get(name)?.content,
    (name) => subtree(files, name),
  );
}

function assemble(
  place: string,
  file: (name: string) => Buffer | undefined,
  folder: (name: string) => Tree,
): OpenedDownload {
  const invalid = (
    cause: string,
    hint = "Download the job again, into a new folder, and copy your edits over.",
  ): Refusal => new Refusal("DOWNLOAD_INVALID", `In ${place}, ${cause}.`, { hint, path: place });
  const required = (name: string): Buffer => {
    const content = file(name);
    if (content) return content;
    const hint = `Name a job's download: the archive, or the folder that holds ${JOB_FILE} and repo/.`;
    throw invalid(`${name} is missing`, hint);
  };

  const parsed = jobFileSchema.safeParse(jsonOf(required(JOB_FILE)));
  if (!parsed.success) throw invalid(`${JOB_FILE} is damaged, or is from a newer fixbond`);
  const { baseTree, job, task, limits, environment } = parsed.data;
  const repo = folder(BASE_FOLDER);
  if (treeDigest(repo) !== baseTree) throw invalid(`${BASE_FOLDER}/ is missing or has been changed`);
  const edited = (): Tree => {
    const tree = folder("repo");
    if (tree.size === 0) throw invalid("repo/ is missing or empty");
    return tree;
  };
  const settings = parseSettings(required("task.yaml"));
  return { job, task, limits, environment, settings, bugReport: required("bug.md"), repo, edited };
}

function jsonOf(bytes: Buffer): unknown {
  try {
    return readJsonFile(bytes, JOB_FILE);
  } catch {
    return undefined;
  }
}
