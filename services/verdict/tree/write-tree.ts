import { lstatSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { checkTree } from "./check-tree.js";
import { fileRefusal } from "./file-refusal.js";
import { foldersOf } from "./paths.js";
import type { Tree } from "./tree.js";

/** Writes a tree into `folder`, creating it if need be. It overwrites nothing, and never writes through a link. */
export function writeTree(tree: Tree, folder: string): void {
  checkTree(tree, "the files to write");
  try {
    mkdirSync(folder, { recursive: true });
    // Sorted, a folder comes before those inside it.
    for (const path of [...foldersOf(tree.keys())].sort()) {
      const place = join(folder, path);
      if (!lstatSync(place, { throwIfNoEntry: false })?.isDirectory()) mkdirSync(place);
    }
    for (const [path, { kind, content }] of tree) {
      if (kind === "link") symlinkSync(content, join(folder, path));
      else writeFileSync(join(folder, path), content, { flag: "wx", mode: kind === "executable" ? 0o755 : 0o644 });
    }
  } catch (error) {
    throw fileRefusal(error, "FOLDER_UNWRITABLE", "write", folder);
  }
}
