import type { Diagnostic } from "../diagnostic.js";
import { applyPatch } from "../patch/apply-patch.js";
import { setAsideTests } from "../task/set-aside.js";
import type { Task } from "../task/task.js";
import { sha256, type Tree } from "../tree/tree.js";

/** A patch, applied to a task's repo. */
export interface Candidate {
  readonly patchDigest: string;
  readonly tree: Tree;
  readonly repairs: readonly Diagnostic[];
  readonly setAside: readonly string[];
}

/** Throws a Refusal for a patch that cannot be applied whole. */
export function candidateOf(task: Task, patch: Uint8Array): Candidate {
  const { tree, repairs } = applyPatch(task.repo, patch);
  return { patchDigest: sha256(patch), repairs, ...setAsideTests(task, tree) };
}
