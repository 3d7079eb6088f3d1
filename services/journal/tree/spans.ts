// Which hashes a proof of RFC 6962, section 2.1, is made of.
import { splitAt } from "../../../verifier-js/journal/merkle.js";

/** The leaves from `start` up to, but not including, `end`. */
export type Span = readonly [start: number, end: number];

export function inclusionSpans(index: number, size: number): Span[] {
  const spans: Span[] = [];
  for (let [start, end] = [0, size]; end - start > 1;) {
    const middle = start + splitAt(end - start);
    spans.unshift(index < middle ? [middle, end] : [start, middle]);
    [start, end] = index < middle ? [start, middle] : [middle, end];
  }
  return spans;
}

export function consistencySpans(older: number, newer: number): Span[] {
  if (older === 0) return [];
  const spans: Span[] = [];
  let [start, end] = [0, newer];
  while (end > older) {
    const middle = start + splitAt(end - start);
    spans.unshift(older <= middle ? [middle, end] : [start, middle]);
    [start, end] = older <= middle ? [start, middle] : [middle, end];
  }
  // A subtree that starts at zero is the older tree, whose root the verifier has.
  return start === 0 ? spans : [[start, end], ...spans];
}

/** The whole subtrees that cover a span, from left to right, each named by its last leaf and its height. */
export function subtreesOf([start, end]: Span): { last: number; height: number }[] {
  const subtrees = [];
  for (let next = start; next < end;) {
    const width = splitAt(end - next + 1);
    next += width;
    subtrees.push({ last: next - 1, height: Math.round(Math.log2(width)) });
  }
  return subtrees;
}
