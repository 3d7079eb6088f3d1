import { Refusal } from "../diagnostic.js";
import { checkTree } from "../tree/check-tree.js";
import { folderOf, foldersOf, joinPath } from "../tree/paths.js";
import { subtree } from "../tree/subtree.js";
import type { Tree } from "../tree/tree.js";
import { assembleTask } from "./assemble-task.js";
import type { Task } from "./task.js";

/** Reads a task from its folder's files, as `readArchive` gives them: without litter, and with no link that loops. */
export function taskOfTree(files: Tree): Task {
  checkPlace(files);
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

/** An archive with several tasks, or with anything beside its task's folder, has no task at its top. */
function checkPlace(files: Tree): void {
  if (files.has("task.yaml")) return;
  const path = [...files.keys()].find(
    (name) => name.endsWith("/task.yaml") && files.has(joinPath(folderOf(name), "bug.md")),
  );
  if (path === undefined) return;
  const message = `The archive holds ${path}, but also files outside that folder.`;
  throw new Refusal("TASK_INCOMPLETE", message, { hint: "Make the archive of one task's folder alone.", path });
}

function follow(files: Tree, from: string, path: string): string {
  return path.split("/").reduce((at, name) => {
    if (name === "" || name === ".") return at;
    if (name === "..") return folderOf(at);
    const entry = files.get(joinPath(at, name));
    return entry?.kind === "link" ? follow(files, at, entry.content.toString()) : joinPath(at, name);
  }, from);
}
