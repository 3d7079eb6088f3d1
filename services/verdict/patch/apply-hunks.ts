import type { FileChange, Hunk, HunkLine } from "./file-change.js";
import type { Budget } from "./limits.js";
import { patchRefusal, quoted } from "./patch-refusal.js";
import { newSide, oldSide, placeHunk, statedStart } from "./place-hunk.js";
import type { Repairs } from "./repairs.js";
import { TextFile } from "./text-file.js";
import { BOM, withoutCr } from "./trim.js";

export interface Applied {
  readonly content: Buffer;
  /** The lines of the old file that come after the patch's last hunk. */
  readonly linesAfter: readonly string[];
}

/** Replaces the file's lines from `from` up to `to`. */
interface Edit {
  readonly from: number;
  readonly to: number;
  readonly lines: string[];
  readonly hunk: Hunk;
}

/** Places every hunk in the file as it was, so that their order does not matter, and then applies them together. */
export function applyHunks(
  before: Buffer,
  change: FileChange,
  path: string,
  repairs: Repairs,
  budget: Budget,
): Applied {
  const text = before.toString("latin1");
  // A byte-order mark cannot be seen, so a patch that was typed leaves it out.
  const showsMark = change.hunks.some(({ lines }) => lines.some((line) => line.text.startsWith(BOM)));
  const isAllPlacedByText = change.hunks.every((hunk) => oldSide(hunk).length > 0);
  const mark = text.startsWith(BOM) && !showsMark && isAllPlacedByText ? BOM : "";
  const file = new TextFile(text.slice(mark.length), budget);

  const edits: Edit[] = [];
  let [drift, end, finalNewline] = [0, 0, file.hasFinalNewline];
  for (const hunk of change.hunks) {
    checkHunk(file, hunk, path);
    const start = placeHunk(file, hunk, drift, path, budget);
    drift = start - (statedStart(hunk) ?? start);
    if (drift !== 0 || !hunk.stated) repairs.note("PATCH_HUNK_MOVED", { line: hunk.line, path });
    end = start + oldSide(hunk).length;
    const edit = editOf(file, hunk, start, change.wasCrlf, path, repairs);
    if (edit) edits.push(edit);
    if (edit && end === file.lines.length) finalNewline = endsWithNewline(file, hunk, path, repairs);
  }

  return { content: bytesOf(mark, merge(file, edits, path), finalNewline), linesAfter: file.lines.slice(end) };
}

function checkHunk(file: TextFile, hunk: Hunk, path: string): void {
  const earlyIn = (side: readonly HunkLine[]): HunkLine | undefined =>
    side.find(({ unterminated }, index) => unterminated && index < side.length - 1);
  const early = earlyIn(oldSide(hunk)) ?? earlyIn(newSide(hunk));
  if (early) {
    const cause = "this line is marked as the file's last, but more follow";
    throw patchRefusal("PATCH_MALFORMED", { line: early.line, path }, cause);
  }
  const bullet = hunk.bullets.find(({ text }) => file.placesOf(text).length > 0);
  if (bullet) {
    const cause = `${quoted(`-${bullet.text}`)} lies past the hunk's stated length, and may be a removal or prose`;
    throw patchRefusal("PATCH_AMBIGUOUS", { line: bullet.line, path }, cause);
  }
}

/** The hunk from its first change to its last. Context comes from the file, so that it stays byte for byte. */
function editOf(
  file: TextFile,
  hunk: Hunk,
  start: number,
  wasCrlf: boolean,
  path: string,
  repairs: Repairs,
): Edit | undefined {
  const old = oldSide(hunk);
  let convert = wasCrlf && old.length === 0;
  for (const [offset, { text, line }] of old.entries()) {
    const inFile = file.lines[start + offset] ?? "";
    if (inFile === text) continue;
    if (withoutCr(inFile) !== withoutCr(text)) repairs.note("PATCH_TRAILING_SPACE_IGNORED", { line, path });
    if (inFile.length - withoutCr(inFile).length !== text.length - withoutCr(text).length) convert = true;
  }
  if (convert) repairs.note("PATCH_LINE_ENDS_CONVERTED", { line: hunk.line, path });

  const first = hunk.lines.findIndex(({ sign }) => sign !== " ");
  if (first === -1) return undefined;
  const lines: string[] = [];
  let at = start + first;
  for (const { sign, text, unterminated } of hunk.lines.slice(
    first,
    hunk.lines.findLastIndex(({ sign }) => sign !== " ") + 1,
  )) {
    if (sign === " ") lines.push(file.lines[at] ?? "");
    if (sign !== "+") at++;
    else lines.push(convert ? withoutCr(text) + (!unterminated && file.usesCrlf(at - 1) ? "\r" : "") : text);
  }
  return { from: start + first, to: at, lines, hunk };
}

/** For a hunk that reaches the file's end. One that says nothing of the last line end leaves it as it is. */
function endsWithNewline(file: TextFile, hunk: Hunk, path: string, repairs: Repairs): boolean {
  const oldIsMarked = oldSide(hunk).at(-1)?.unterminated ?? false;
  if (oldIsMarked === file.hasFinalNewline) repairs.note("PATCH_FILE_END_MATCHED", { line: hunk.line, path });
  if (newSide(hunk).at(-1)?.unterminated) return false;
  return oldIsMarked || file.hasFinalNewline;
}

function merge(file: TextFile, edits: Edit[], path: string): (readonly string[])[] {
  const parts: (readonly string[])[] = [];
  let previous: Edit | undefined;
  for (const edit of edits.sort((a, b) => a.from - b.from)) {
    if (previous && (edit.from < previous.to || edit.from === previous.from)) {
      const cause = `this hunk changes the same lines as the one at line ${previous.hunk.line}`;
      throw patchRefusal("PATCH_AMBIGUOUS", { line: edit.hunk.line, path }, cause);
    }
    parts.push(file.lines.slice(previous?.to ?? 0, edit.from), edit.lines);
    previous = edit;
  }
  parts.push(file.lines.slice(previous?.to ?? 0));
  return parts;
}

/** Written line by line, since joining them would hold a large file in memory three times. */
function bytesOf(mark: string, parts: readonly (readonly string[])[], finalNewline: boolean): Buffer {
  const size = parts.reduce((all, lines) => lines.reduce((sum, line) => sum + line.length + 1, all), 0);
  if (size === 0) return Buffer.alloc(0);
  const bytes = Buffer.alloc(mark.length + size, "\n");
  let at = bytes.write(mark, "latin1");
  for (const lines of parts) for (const line of lines) at += bytes.write(line, at, "latin1") + 1;
  return finalNewline ? bytes : bytes.subarray(0, -1);
}
