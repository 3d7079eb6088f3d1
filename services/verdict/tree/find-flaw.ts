import { isUtf8 } from "node:buffer";
import { isPathTooLong, TREE_LIMITS } from "./limits.js";
import type { Entry, Tree } from "./tree.js";

/** Why a tree cannot be written to a folder safely. `cause` completes a sentence that starts with the path. */
export interface Flaw {
  readonly kind: "path" | "clash" | "through-link" | "link";
  readonly path: string;
  readonly cause: string;
}

interface Node {
  readonly parent?: Node;
  children?: Map<string, Node>;
  leaf?: { readonly path: string; readonly entry: Entry };
}

/** Linux gives up after this many links in one path. */
const MOST_HOPS = 40;

/** The first unusable path, file that is also a folder, or link that does not stay inside the tree. */
export function findFlaw(tree: Tree): Flaw | undefined {
  const root: Node = {};
  const leaves: Node[] = [];
  for (const [path, entry] of tree) {
    const names = path.split("/");
    if (isPathTooLong(path)) return { kind: "path", path, cause: "is too long or too deep" };
    if (path.includes("\0") || names.some((name) => name === "" || name === "." || name === "..")) {
      return { kind: "path", path, cause: "is not a plain relative path" };
    }
    const node = names.reduce(childOf, root);
    node.leaf = { path, entry };
    leaves.push(node);
  }
  for (const node of leaves) {
    const flaw = leafFlaw(node);
    if (flaw) return flaw;
  }
  return undefined;
}

function childOf(parent: Node, name: string): Node {
  parent.children ??= new Map();
  const child = parent.children.get(name) ?? { parent };
  parent.children.set(name, child);
  return child;
}

function leafFlaw(node: Node): Flaw | undefined {
  if (!node.leaf) return undefined;
  const { path, entry } = node.leaf;
  if (node.children) {
    return entry.kind === "link"
      ? { kind: "through-link", path, cause: "is a link, and other files lie beneath it" }
      : { kind: "clash", path, cause: "is both a file and a folder" };
  }
  if (entry.kind !== "link") return undefined;
  const { content } = entry;
  if (content.length === 0 || content.length > TREE_LIMITS.pathBytes || !isUtf8(content) || content.includes(0)) {
    return { kind: "link", path, cause: "is a link whose target is not a usable path" };
  }
  const outcome = follow(node);
  if (outcome === undefined) return undefined;
  return { kind: "link", path, cause: `is a link to ${content.toString()}, which ${outcome}` };
}

/** Walks as the kernel would: `..` after a link to a folder climbs from the link's target, not from the link. */
function follow(link: Node): string | undefined {
  const pending: string[] = [];
  let hops = 0;
  let at: Node | undefined = link;
  while (at) {
    if (at.leaf?.entry.kind === "link") {
      if (++hops > MOST_HOPS) return "goes round in a loop";
      const target = at.leaf.entry.content.toString();
      if (target.startsWith("/")) break;
      pending.push(...target.split("/").reverse());
      at = at.parent;
      continue;
    }
    const name = pending.pop();
    if (name === undefined) return undefined;
    if (name === "..") at = at.parent;
    // A missing name may become a folder later, so the walk goes on as if it were one.
    else if (name !== "" && name !== ".") at = at.children?.get(name) ?? { parent: at };
  }
  return "leads outside the folder";
}
