import type { Entry, Tree } from "../../services/verdict/tree/tree.js";

export type Files = Readonly<Record<string, string | Buffer | Entry>>;

export function treeOf(files: Files): Tree {
  return new Map(
    Object.entries(files).map(([path, value]) => [
      path,
      typeof value === "string" || Buffer.isBuffer(value) ? { kind: "file", content: Buffer.from(value) } : value,
    ]),
  );
}

export function link(target: string): Entry {
  return { kind: "link", content: Buffer.from(target) };
}

export function executable(text: string): Entry {
  return { kind: "executable", content: Buffer.from(text) };
}

/** A tree in a form that shows well when two differ. */
export function shown(tree: Tree): Record<string, string> {
  return Object.fromEntries(
    [...tree].map(([path, { kind, content }]) => [path, `${kind}: ${content.toString("latin1")}`]),
  );
}
