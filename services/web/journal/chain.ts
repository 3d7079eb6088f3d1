import { utf8ToBytes } from "@noble/hashes/utils.js";
import { type JournalEntry, NO_PREVIOUS, parseEntry } from "../../../verifier-js/journal/entry.js";
import { EMPTY_ROOT, leafHash, nodeHash } from "../../../verifier-js/journal/merkle.js";
import { Finding } from "../../journal/audit/finding.js";

/** An entry and its hash, if it is the entry `index` and follows the one whose hash is `previous`. */
export function linkEntry(text: string, index: number, previous: string): { entry: JournalEntry; leaf: string } {
  const bytes = utf8ToBytes(text);
  const entry = parseEntry(bytes);
  if (!entry) throw new Finding("ENTRY_MALFORMED", `Entry ${index} is not an entry in canonical form.`, index);
  if (entry.index !== index) throw new Finding("ENTRY_OUT_OF_PLACE", `Entry ${index} is missing or was moved.`, index);
  if (entry.previous !== previous) {
    const suspects = index === 0 ? "0" : `${index - 1} or ${index}`;
    throw new Finding(
      "ENTRY_CHANGED",
      `Entry ${suspects} was changed: the hash chain breaks there.`,
      Math.max(0, index - 1),
      index,
    );
  }
  return { entry, leaf: leafHash(bytes) };
}

/** The hash chain and the Merkle tree of the entries so far. It keeps one hash for each level of the tree. */
export class Chain {
  size = 0;
  lastLeaf = NO_PREVIOUS;
  private readonly subtrees: string[] = [];

  add(text: string): void {
    let top = (this.lastLeaf = linkEntry(text, this.size, this.lastLeaf).leaf);
    for (let rest = this.size++; rest % 2 === 1; rest = (rest - 1) / 2)
      top = nodeHash(this.subtrees.pop() as string, top);
    this.subtrees.push(top);
  }

  root(): string {
    return this.size === 0 ? EMPTY_ROOT : this.subtrees.reduceRight((right, left) => nodeHash(left, right));
  }
}
