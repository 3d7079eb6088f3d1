import { Refusal } from "../diagnostic.js";
import { findFlaw } from "./find-flaw.js";
import { checkTreeSize } from "./limits.js";
import type { Tree } from "./tree.js";

/** Refuses a tree that is too large or unsafe to write out. `what` names it in the message. */
export function checkTree(tree: Tree, what: string): void {
  let bytes = 0;
  for (const entry of tree.values()) bytes += entry.content.length;
  checkTreeSize(tree.size, bytes, what);

  const flaw = findFlaw(tree);
  if (!flaw) return;
  const [code, hint] =
    flaw.kind === "link"
      ? ["TREE_LINK_UNSAFE", "Replace the link with a copy of its target, or with a relative link that stays inside."]
      : ["TREE_PATH_INVALID", "Rename or remove it."];
  throw new Refusal(code, `In ${what}, ${flaw.path} ${flaw.cause}.`, { hint, path: flaw.path });
}
