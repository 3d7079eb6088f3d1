import { createHash } from "node:crypto";

export interface Entry {
  readonly kind: "file" | "executable" | "link";
  /** A link's content is its target. */
  readonly content: Buffer;
}

/** A folder's files in memory, by relative path with `/` between the parts. Empty folders are not kept. */
export type Tree = ReadonlyMap<string, Entry>;

export function sha256(bytes: Uint8Array | string): string {
  return createHash("sha256").update(bytes).digest("hex");
}

/** SHA-256 over one record for each entry, `kind SP sha256(content) SP path NUL`, in the order of the paths' UTF-8. */
export function treeDigest(tree: Tree): string {
  const records = [...tree].map(([path, entry]) => ({ path: Buffer.from(path), entry }));
  const hash = createHash("sha256");
  for (const { path, entry } of records.sort((a, b) => Buffer.compare(a.path, b.path))) {
    hash
      .update(`${entry.kind} ${sha256(entry.content)} `)
      .update(path)
      .update("\0");
  }
  return hash.digest("hex");
}
