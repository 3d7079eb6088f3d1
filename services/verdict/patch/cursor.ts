import type { PatchText } from "./decode-patch.js";
import { isBlank, withoutCr, withoutTrailingSpace } from "./trim.js";

/** A position in a patch's lines. Each diff in the text may have a margin and line ends of its own. */
export class Cursor {
  #index = 0;
  #margin = "";
  #crlf = false;

  constructor(private readonly text: PatchText) {}

  get line(): number {
    return this.#index + 1;
  }

  get isCrlf(): boolean {
    return this.#crlf;
  }

  advance(count = 1): void {
    this.#index += count;
  }

  /** Takes the margin and the line end of a file's header as those of all its lines. */
  enterFile(margin: string): void {
    this.#margin = margin;
    this.#crlf = this.text.lines[this.#index]?.endsWith("\r") ?? false;
  }

  /** A line as prose: with any margin, without its line end. Undefined past the end. */
  prose(ahead = 0): string | undefined {
    const line = this.text.lines[this.#index + ahead];
    return line === undefined ? undefined : withoutCr(line);
  }

  /** A line as the diff's author wrote it. Undefined past the end, and where the margin stops. */
  content(ahead = 0): string | undefined {
    const raw = this.text.lines[this.#index + ahead];
    if (raw === undefined) return undefined;
    const line = this.#crlf && raw.endsWith("\r") ? raw.slice(0, -1) : raw;
    if (line.startsWith(this.#margin)) return line.slice(this.#margin.length);
    return this.#margin.startsWith(withoutTrailingSpace(line)) ? "" : undefined;
  }

  /** A line of the diff's own syntax, where a carriage return means nothing. Empty where there is no line. */
  syntax(ahead = 0): string {
    return withoutCr(this.content(ahead) ?? "");
  }

  /** Whether only blank lines are left from there on. */
  isSpent(ahead = 0): boolean {
    for (let line = this.prose(ahead); line !== undefined; line = this.prose(++ahead)) if (!isBlank(line)) return false;
    return true;
  }

  /** Whether the input stops in that line, before its line end. */
  stopsIn(ahead = 0): boolean {
    return !this.text.hasFinalNewline && this.#index + ahead === this.text.lines.length - 1;
  }
}
