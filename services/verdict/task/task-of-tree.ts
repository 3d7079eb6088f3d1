import { checkTree } from "../tree/check-tree.js";
import { folderOf, foldersOf, joinPath } from "../tree/paths.js";
import { subtree } from "../tree/subtree.js";
import type { Tree } from "../tree/tree.js";
import { assembleTask } from "./assemble-task.js";
import type { Task } from "./task.js";

/** Reads a task from its folder's files, as `readArchive` gives them: without litter, and with no link that loops. */
export function taskOfTree(files: Tree): Task {
  const folders = foldersOf(files.keys()).add("");
  const realPath = (name: string): string => follow(files, "", name);
  return assembleTask({
    place: (name) => name,
    exists: (name) => files.has(name) || folders.has(name),
    realPath: (name) => joinPath(".", realPath(name)),
    look(name) {
      const size = files.get(realPath(name))?.content.length;
      if (size !== undefined) return { kind: "file", size };
      return folders.has(realPath(name)) ? { kind: "folder", size: 0 } : undefined;
    },
    readFile: (name) => files.get(realPath(name))?.content ?? Buffer.alloc(0),
    readTree(name) {
      const tree = subtree(files, realPath(name));
      checkTree(tree, name);
      return tree;
    },
  });
}

function follow(files: Tree, from: string, path: string): string {
  return path.split("/").reduce((at, name) => {
    if (name === "" || name === ".") return at;
    if (name === "..") return folderOf(at);
    const entry = files.get(joinPath(at, name));
    return entry?.kind === "link" ? follow(files, at, entry.content.toString()) : joinPath(at, name);
  }, from);
}
