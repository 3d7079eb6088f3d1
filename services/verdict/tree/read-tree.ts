import { isUtf8 } from "node:buffer";
import { closeSync, constants, lstatSync, openSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "../diagnostic.js";
import { checkTree } from "./check-tree.js";
import { fileRefusal } from "./file-refusal.js";
import { checkTreeSize } from "./limits.js";
import { isLitterName, LITTER } from "./litter.js";
import { joinPath } from "./paths.js";
import type { Entry, Tree } from "./tree.js";

/** Reads a folder without its litter, and without the paths in `leaveOut`. Links are kept, and never followed. */
export function readTree(folder: string, leaveOut: ReadonlySet<string> = new Set()): Tree {
  try {
    const tree = new Map<string, Entry>();
    for (const [path, kind] of survey(folder, leaveOut))
      tree.set(path, { kind, content: readEntry(join(folder, path), kind) });
    checkTree(tree, folder);
    return tree;
  } catch (error) {
    throw fileRefusal(error, "TREE_UNREADABLE", "read", folder);
  }
}

/** Lists every entry before any is read, so that a folder past the limits is refused quickly. */
function survey(root: string, leaveOut: ReadonlySet<string>): [string, Entry["kind"]][] {
  const found: [string, Entry["kind"]][] = [];
  const folders = [""];
  let bytes = 0;
  for (const folder of folders) {
    if (folder !== "" && isEnvironment(join(root, folder))) continue;
    for (const rawName of readdirSync(join(root, folder), "buffer")) {
      const name = rawName.toString();
      const path = joinPath(folder, name);
      if (isLitterName(name) || leaveOut.has(path)) continue;
      if (!isUtf8(rawName)) {
        const details = { hint: "Rename or remove it.", path };
        throw new Refusal("TREE_PATH_INVALID", `In ${root}, the name of ${path} is not UTF-8.`, details);
      }
      const stats = lstatSync(join(root, path));
      if (stats.isDirectory()) folders.push(path);
      else if (stats.isSymbolicLink()) found.push([path, "link"]);
      else if (stats.isFile()) found.push([path, stats.mode & constants.S_IXUSR ? "executable" : "file"]);
      else {
        const details = { hint: "Remove it: only files, folders and links can be judged.", path };
        throw new Refusal("TREE_SPECIAL_FILE", `In ${root}, ${path} is a socket, a pipe or a device.`, details);
      }
      if (!stats.isDirectory()) bytes += stats.size;
      checkTreeSize(Math.max(found.length, folders.length), bytes, root);
    }
  }
  return found.sort(([a], [b]) => (a < b ? -1 : 1));
}

function isEnvironment(folder: string): boolean {
  return lstatSync(join(folder, LITTER.environmentMarker), { throwIfNoEntry: false })?.isDirectory() === false;
}

function readEntry(file: string, kind: Entry["kind"]): Buffer {
  if (kind === "link") return readlinkSync(file, "buffer");
  // The flags hold even if the file has become a link or a pipe since the survey.
  const descriptor = openSync(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    return readFileSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
