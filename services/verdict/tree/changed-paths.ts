import type { Entry, Tree } from "./tree.js";

export function isSameEntry(a: Entry | undefined, b: Entry | undefined): boolean {
  return a === b || (a !== undefined && b !== undefined && a.kind === b.kind && a.content.equals(b.content));
}

/** The paths that were added, removed or changed between two trees, sorted. */
export function changedPaths(before: Tree, after: Tree): string[] {
  const paths = new Set([...before.keys(), ...after.keys()]);
  return [...paths].filter((path) => !isSameEntry(before.get(path), after.get(path))).sort();
}
