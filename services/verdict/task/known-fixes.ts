import { nameOf } from "../tree/paths.js";
import type { Tree } from "../tree/tree.js";

/** The folders of patches whose verdicts the client knows: right ones besides the reference, and wrong ones. */
export const FIX_FOLDERS = ["alternatives", "wrong"] as const;

export type FixFolder = (typeof FIX_FOLDERS)[number];

/** A folder that holds no patch is left out. */
export type KnownFixes = { readonly [Folder in FixFolder]?: Tree };

/** In each folder. Screening judges every one in full. */
export const MOST_FIXES = 10;

const STRAY = /^(?:readme(?:\.(?:md|markdown|rst|txt))?|desktop\.ini|.*~)$/i;

/** A patch may have any name, so whatever is not plainly something else has to apply. */
export function isStray(path: string): boolean {
  return path.split("/").some((name) => name.startsWith(".")) || STRAY.test(nameOf(path));
}

export function fixFoldersOf(task: KnownFixes): [FixFolder, Tree][] {
  return FIX_FOLDERS.flatMap((folder): [FixFolder, Tree][] => (task[folder]?.size ? [[folder, task[folder]]] : []));
}
