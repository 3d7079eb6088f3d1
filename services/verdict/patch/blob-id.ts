import { createHash } from "node:crypto";

/** Whether `id`, which may be shortened, is git's name for this content, in either of git's hash functions. */
export function isBlobId(id: string | undefined, content: Buffer): boolean {
  if (id === undefined) return false;
  return ["sha1", "sha256"].some((algorithm) =>
    createHash(algorithm).update(`blob ${content.length}\0`).update(content).digest("hex").startsWith(id),
  );
}

export function isEmptyBlob(id: string | undefined): boolean {
  return isBlobId(id, Buffer.alloc(0));
}
