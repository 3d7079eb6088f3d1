import { EMPTY, grow, hashLeaf, rootOf } from "../tree/frontier.js";
import { inclusionSpans } from "../tree/spans.js";
import { readLines } from "./read-lines.js";

/** An inclusion proof made from an export alone. Nothing is checked: a proof from a bad export does not verify. */
export async function pathFromExport(
  chunks: AsyncIterable<Uint8Array>,
  index: number,
  size: number,
): Promise<string[]> {
  const parts = inclusionSpans(index, size).map(([start, end]) => ({ start, end, tree: EMPTY }));
  // The header comes before entry 0.
  let position = -1;
  for await (const { text } of readLines(chunks)) {
    const part = parts.find(({ start, end }) => start <= position && position < end);
    if (part) part.tree = grow(part.tree, hashLeaf(text));
    if (++position === size) break;
  }
  return parts.map(({ tree }) => rootOf(tree));
}
