import { isInside, joinPath } from "./paths.js";
import type { Entry, Tree } from "./tree.js";

/** What lies inside a folder, by its path from there. */
export function subtree<T>(tree: ReadonlyMap<string, T>, folder: string): ReadonlyMap<string, T> {
  if (folder === "") return tree;
  const inside = [...tree].filter(([path]) => isInside(path, folder));
  return new Map(inside.map(([path, entry]) => [path.slice(folder.length + 1), entry]));
}

/** A tree's entries, moved into a folder. */
export function under(folder: string, tree: Tree): [string, Entry][] {
  return [...tree].map(([path, entry]) => [joinPath(folder, path), entry]);
}

export function fileAt(path: string, content: Uint8Array | string): [string, Entry] {
  return [path, { kind: "file", content: Buffer.from(content) }];
}
