import { Refusal } from "../diagnostic.js";

export const MIB = 1024 * 1024;

/** A tree is held in memory and copied into every run. */
export const TREE_LIMITS = { entries: 50_000, bytes: 256 * MIB, pathBytes: 1024, nameBytes: 255, depth: 64 } as const;

export function checkTreeSize(entries: number, bytes: number, what: string): void {
  if (entries <= TREE_LIMITS.entries && bytes <= TREE_LIMITS.bytes) return;
  const excess = entries > TREE_LIMITS.entries ? `${TREE_LIMITS.entries} entries` : `${TREE_LIMITS.bytes / MIB} MiB`;
  throw new Refusal("TREE_TOO_LARGE", `${what} holds more than ${excess}.`, {
    hint: "Remove build output, installed packages and data that the tests do not need.",
  });
}

export function isPathTooLong(path: string): boolean {
  if (Buffer.byteLength(path) > TREE_LIMITS.pathBytes) return true;
  const names = path.split("/");
  return names.length > TREE_LIMITS.depth || names.some((name) => Buffer.byteLength(name) > TREE_LIMITS.nameBytes);
}
