import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, concatBytes, hexToBytes } from "@noble/hashes/utils.js";

/** An RFC 6962 tree at one size. Every hash here is 64 lower-case hex digits. */
export interface TreeHead {
  readonly size: number;
  readonly root: string;
}

export const EMPTY_ROOT = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855";

export function leafHash(leaf: Uint8Array): string {
  return bytesToHex(sha256(concatBytes(Uint8Array.of(0), leaf)));
}

export function nodeHash(left: string, right: string): string {
  return bytesToHex(sha256(hexToBytes(`01${left}${right}`)));
}

/** The size of the left subtree: the largest power of two below `size`. No shifts, which would stop at 32 bits. */
export function splitAt(size: number): number {
  let left = 1;
  while (left * 2 < size) left *= 2;
  return left;
}

/** Whether the leaf with the hash `leaf` is at `index` in the tree. The proof runs from the leaf upwards. */
export function verifyInclusion(leaf: string, index: number, proof: readonly string[], tree: TreeHead): boolean {
  if (!wellFormed([index, tree.size], [leaf, ...proof]) || index >= tree.size) return false;
  const rootOf = (position: number, size: number, unused: number): string | undefined => {
    if (size === 1) return unused === 0 ? leaf : undefined;
    const [sibling, left] = [proof[unused - 1], splitAt(size)];
    if (sibling === undefined) return undefined;
    const below =
      position < left ? rootOf(position, left, unused - 1) : rootOf(position - left, size - left, unused - 1);
    return below && (position < left ? nodeHash(below, sibling) : nodeHash(sibling, below));
  };
  return rootOf(index, tree.size, proof.length) === tree.root;
}

/** Whether `newer` only appends to `older`. An empty older tree proves nothing, and is refused. */
export function verifyConsistency(older: TreeHead, newer: TreeHead, proof: readonly string[]): boolean {
  if (!wellFormed([older.size, newer.size], [older.root, ...proof])) return false;
  if (older.size === 0 || older.size > newer.size) return false;
  // A subtree's roots before and after. Only on the left edge is the older tree's root one of the newer tree's nodes.
  const rootsOf = (old: number, size: number, leftEdge: boolean, unused: number): [string, string] | undefined => {
    if (old === size && leftEdge) return unused === 0 ? [older.root, older.root] : undefined;
    const [hash, left] = [proof[unused - 1], splitAt(size)];
    if (hash === undefined) return undefined;
    if (old === size) return unused === 1 ? [hash, hash] : undefined;
    if (old <= left) {
      const below = rootsOf(old, left, leftEdge, unused - 1);
      return below && [below[0], nodeHash(below[1], hash)];
    }
    const below = rootsOf(old - left, size - left, false, unused - 1);
    return below && [nodeHash(hash, below[0]), nodeHash(hash, below[1])];
  };
  const roots = rootsOf(older.size, newer.size, true, proof.length);
  return roots !== undefined && roots[0] === older.root && roots[1] === newer.root;
}

function wellFormed(numbers: readonly number[], hashes: readonly string[]): boolean {
  return numbers.every((n) => Number.isSafeInteger(n) && n >= 0) && hashes.every((hash) => /^[0-9a-f]{64}$/.test(hash));
}
