import type { Budget } from "./limits.js";
import { withoutTrailingSpace } from "./trim.js";

/** A file's lines, and where each occurs. */
export class TextFile {
  readonly lines: readonly string[];
  /** True of an empty file too: lines added to it get their line ends. */
  readonly hasFinalNewline: boolean;
  #places: Map<string, number[]> | undefined;

  constructor(
    text: string,
    private readonly budget: Budget,
  ) {
    budget.step(text.length / 64);
    // Counted first, so that a file of nothing but line ends is refused before it is split.
    for (let at = text.indexOf("\n"); at !== -1; at = text.indexOf("\n", at + 1)) budget.step(4);
    const lines = text.split("\n");
    this.hasFinalNewline = lines.at(-1) === "";
    if (this.hasFinalNewline) lines.pop();
    this.lines = lines;
  }

  /** The indices of the lines that equal `text`, apart from trailing space. */
  placesOf(text: string): readonly number[] {
    if (!this.#places) {
      this.budget.step(this.lines.length * 4);
      this.#places = new Map();
      for (const [index, line] of this.lines.entries()) {
        const places = this.#places.get(keyOf(line));
        if (places) places.push(index);
        else this.#places.set(keyOf(line), [index]);
      }
    }
    return this.#places.get(keyOf(text)) ?? [];
  }

  /** Whether the line at `index`, or the nearest that has a line end, ends with CRLF. */
  usesCrlf(index: number): boolean {
    const last = this.lines.length - (this.hasFinalNewline ? 1 : 2);
    return this.lines[Math.max(0, Math.min(index, last))]?.endsWith("\r") ?? false;
  }
}

// V8 hashes very long strings by their length alone. Callers compare the whole line anyway.
function keyOf(line: string): string {
  return withoutTrailingSpace(line).slice(0, 1024);
}
