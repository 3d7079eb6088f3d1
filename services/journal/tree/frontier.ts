// The same hashes as verifier-js/journal/merkle.ts, by node:crypto, which is many times faster.
import { createHash } from "node:crypto";
import { EMPTY_ROOT } from "../../../verifier-js/journal/merkle.js";

/** All that is needed to extend a tree: the roots of its largest whole subtrees, from left to right. */
export interface Frontier {
  readonly size: number;
  readonly roots: readonly string[];
}

export const EMPTY: Frontier = { size: 0, roots: [] };

export function hashLeaf(entry: string): string {
  return createHash("sha256").update("\0").update(entry).digest("hex");
}

function hashNode(left: string, right: string): string {
  return createHash("sha256").update(`01${left}${right}`, "hex").digest("hex");
}

/** The tree with one more leaf. `completed` are the subtrees that this leaf makes whole, itself first. */
export function grow({ size, roots }: Frontier, leaf: string): Frontier & { completed: readonly string[] } {
  const [kept, completed] = [[...roots], [leaf]];
  let top = leaf;
  // Adding a leaf is adding one in binary: each carry joins two subtrees.
  for (let rest = size; rest % 2 === 1; rest = (rest - 1) / 2) {
    top = hashNode(kept.pop() as string, top);
    completed.push(top);
  }
  return { size: size + 1, roots: [...kept, top], completed };
}

export function rootOf({ roots }: Pick<Frontier, "roots">): string {
  return roots.length === 0 ? EMPTY_ROOT : roots.reduceRight((right, left) => hashNode(left, right));
}
