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
  /** Kept so that each link is followed once, however many others pass through it. */
  destination?: Destination;
}

/** Where a link leads, or why it leads nowhere. */
type Destination = { readonly node: Node; readonly hops: number } | string;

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
  const outcome = node.destination ?? follow(node, 1);
  if (typeof outcome !== "string") return undefined;
  return { kind: "link", path, cause: `is a link to ${content.toString()}, which ${outcome}` };
}

/** Walks as the kernel would: `..` after a link to a folder climbs from the link's target, not from the link. */
function follow(link: Node, depth: number): Destination {
  if (depth > MOST_HOPS) return "goes round in a loop";
  const target = link.leaf?.entry.content.toString() ?? "";
  let at = target.startsWith("/") ? undefined : link.parent;
  let hops = 1;
  for (const name of target.split("/")) {
    if (!at) break;
    if (name === "" || name === ".") continue;
    // A missing name may become a folder later, so the walk goes on as if it were one.
    at = name === ".." ? at.parent : (at.children?.get(name) ?? { parent: at });
    if (at?.leaf?.entry.kind !== "link") continue;
    const next: Destination = (at.destination ??= follow(at, depth + 1));
    if (typeof next === "string") return next;
    hops += next.hops;
    if (hops > MOST_HOPS) return "goes round in a loop";
    at = next.node;
  }
  return at ? { node: at, hops } : "leads outside the folder";
}
