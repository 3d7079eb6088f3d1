import { entryBytes, type JournalEntry, NO_PREVIOUS, parseEntry } from "../../../verifier-js/journal/entry.js";
import { leafHash, type TreeHead } from "../../../verifier-js/journal/merkle.js";
import { EMPTY, type Frontier, grow, hashLeaf, rootOf } from "../tree/frontier.js";
import { Finding } from "./finding.js";
import type { Line } from "./read-lines.js";

/**
 * Checks entries one at a time against each other and against trusted tree heads, in constant memory.
 *
 * A broken link leaves two suspects: the entry before it was edited, or the `previous` of the entry after it. The next
 * link or tree head tells which, so the verdict on a broken link waits for that.
 */
export class ChainCheck {
  private tree: Frontier = EMPTY;
  private beforeLast: Frontier = EMPTY;
  private lastLeaf = NO_PREVIOUS;
  /** Set while the last entry's link is broken: the tree if that link is true, and the entry's hash if it is not. */
  private broken: { treeIfTrue: Frontier; leafIfFalse: string } | undefined;
  /** The entries below this index match a tree head. */
  private vouched = 0;
  private readonly roots = new Map<number, string[]>();

  /** The entries must reach exactly `size`. Heads beyond it are not looked at. */
  constructor(
    heads: readonly TreeHead[],
    private readonly size: number,
  ) {
    for (const head of heads) this.roots.set(head.size, [...(this.roots.get(head.size) ?? []), head.root]);
  }

  add(line: Line): void {
    const index = this.tree.size;
    const entry = parseEntry(Buffer.from(line.text));
    const isInPlace = entry?.index === index;
    this.checkLink(isInPlace ? entry.previous : undefined);
    if (!isInPlace) throw misplaced(entry, index, line);
    if (index >= this.size) throw new Finding("ENTRY_UNSIGNED", `No checkpoint covers entry ${index}.`, index);
    const leaf = hashLeaf(line.text);
    if (entry.previous !== this.lastLeaf) {
      if (this.vouched === index) throw changed(index);
      this.broken = {
        treeIfTrue: grow(grow(this.beforeLast, entry.previous), leaf),
        leafIfFalse: leafHash(entryBytes({ ...entry, previous: this.lastLeaf })),
      };
    }
    [this.beforeLast, this.tree, this.lastLeaf] = [this.tree, grow(this.tree, leaf), leaf];
  }

  /** `lastLeaf` is the export's unsigned claim about its last entry. It only helps to name a bad one. */
  end(lastLeaf: string): void {
    const { size } = this.tree;
    this.checkLink(size < this.size ? undefined : lastLeaf);
    if (size === this.size) return;
    const message = `Entry ${size} is missing: the export ends there, but a checkpoint has ${this.size} entries.`;
    throw new Finding("JOURNAL_TRUNCATED", message, size);
  }

  /** Judges the entries so far, given what follows them claims the last one's hash to be. */
  private checkLink(claimed: string | undefined): void {
    const { size } = this.tree;
    if (this.broken) {
      if (this.matches(this.broken.treeIfTrue) ?? claimed === this.lastLeaf) throw changed(size - 2);
      if (claimed === this.broken.leafIfFalse) throw changed(size - 1);
      throw new Finding("ENTRY_CHANGED", `Entry ${size - 2} or ${size - 1} was changed, or both.`, size - 2, size - 1);
    }
    const matches = this.matches(this.tree);
    if (matches) this.vouched = size;
    if (matches !== false) return;
    if (size > 0 && claimed !== undefined && this.matches(grow(this.beforeLast, claimed))) throw changed(size - 1);
    const [first, last] = [this.vouched, Math.max(size - 1, 0)];
    const message = `The first ${size} entries are not those of a signed checkpoint. The first bad one is among ${first} to ${last}.`;
    throw new Finding("HISTORY_REWRITTEN", message, first, last);
  }

  /** Undefined if no head has this size. */
  private matches(tree: Frontier): boolean | undefined {
    return this.roots.get(tree.size)?.every((root) => root === rootOf(tree));
  }
}

function changed(index: number): Finding {
  return new Finding("ENTRY_CHANGED", `Entry ${index} was changed.`, index);
}

function misplaced(found: JournalEntry | undefined, index: number, { number }: Line): Finding {
  if (!found)
    return new Finding(
      "ENTRY_MALFORMED",
      `Entry ${index}, on line ${number}, is not an entry in canonical form.`,
      index,
    );
  const message = `Entry ${index} is missing or was moved: line ${number} holds entry ${found.index}.`;
  return new Finding("ENTRY_OUT_OF_PLACE", message, index);
}
