import type { Tree } from "../tree/tree.js";
import type { KnownFixes } from "./known-fixes.js";

/** `task.yaml`, parsed. */
export interface TaskSettings {
  readonly title: string;
  /** Such as `3.11`. */
  readonly python?: string;
  readonly requirements: readonly string[];
  /** Files and folders that hold the repo's own tests. Left out, pytest finds them. */
  readonly repoTests?: readonly string[];
  readonly runs: number;
  readonly limits: { readonly seconds?: number; readonly memoryMb?: number };
  /** Tests to leave out: a pytest id, a prefix of one that ends before `::` or `[`, or a bare test name. */
  readonly exclude: readonly string[];
  /** Files and folders in `hidden/` that the code under test may read. */
  readonly inputs: readonly string[];
}

export interface Task extends KnownFixes {
  readonly settings: TaskSettings;
  /** `task.yaml`, `bug.md` and `reference.patch` are kept as the bytes that were saved. */
  readonly settingsFile: Buffer;
  readonly bugReport: Buffer;
  readonly reference?: Buffer;
  readonly repo: Tree;
  readonly hidden: Tree;
}
