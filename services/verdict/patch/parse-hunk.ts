import { checkLeftovers } from "./check-leftovers.js";
import type { Cursor } from "./cursor.js";
import type { FileHeader, Hunk, HunkLine } from "./file-change.js";
import { endsMail, isBullet } from "./landmarks.js";
import { displayName } from "./parse-header.js";
import { patchRefusal } from "./patch-refusal.js";
import type { Repairs } from "./repairs.js";
import { isBlank } from "./trim.js";

export interface Surroundings {
  readonly inMail: boolean;
  readonly inFence: boolean;
}

const NUMBERS = /^@@ *-(\d{1,9})(?:,(\d{1,9}))? +\+\d{1,9}(?:,(\d{1,9}))? *(?:@@|$)/;

/** Reads one hunk. Its lines decide where it ends. Its counts, often wrong, only settle what could be read two ways. */
export function parseHunk(cursor: Cursor, header: FileHeader, around: Surroundings, repairs: Repairs): Hunk {
  const place = { line: cursor.line, path: displayName(header) };
  const [, oldStart, oldCount = "1", newCount = "1"] = NUMBERS.exec(cursor.syntax()) ?? [];
  const stated = oldStart === undefined ? undefined : { oldStart: +oldStart, oldCount: +oldCount, newCount: +newCount };
  cursor.advance();

  // An empty line has lost its sign. In a new file that can only have been a plus.
  const blankSign = header.action === "create" || stated?.oldCount === 0 ? "+" : " ";
  const { length, countsAreRight, bullets } = measure(cursor, stated, blankSign, header.isGit, around);
  const lines: HunkLine[] = [];
  for (let ahead = 0; ahead < length; ahead++) {
    const [content, line] = [cursor.content(ahead) ?? "", cursor.line + ahead];
    const sign = content.charAt(0);
    if (sign === "\\") {
      const marked = lines.pop();
      if (!marked || !/^\\( |No |$)/.test(content)) {
        throw patchRefusal("PATCH_MALFORMED", { ...place, line }, "a line of a hunk starts with a backslash");
      }
      lines.push({ ...marked, unterminated: true });
    } else if (sign === " " || sign === "-" || sign === "+") {
      lines.push({ sign, text: content.slice(1), line, unterminated: false });
    } else {
      repairs.note("PATCH_BLANK_LINE_RESTORED", { ...place, line });
      lines.push({ sign: blankSign, text: content, line, unterminated: false });
    }
  }

  const ending = cursor.stopsIn(length - 1) ? "mid-line" : cursor.isSpent(length) ? "open" : "closed";
  cursor.advance(length);
  checkLeftovers(cursor, countsAreRight, around, place.path);
  if (lines.length === 0) {
    throw patchRefusal(ending === "closed" ? "PATCH_MALFORMED" : "PATCH_TRUNCATED", place, "the hunk has no lines");
  }
  if (ending === "mid-line") repairs.note("PATCH_FINAL_NEWLINE_ADDED");
  if (!countsAreRight) repairs.note("PATCH_COUNTS_CORRECTED", place);
  return { line: place.line, stated, lines, countsAreRight, ending, bullets };
}

/** How many of the coming lines belong to the hunk. */
function measure(cursor: Cursor, stated: Hunk["stated"], blankSign: string, isGit: boolean, around: Surroundings) {
  let [old, added, run, filled] = [0, 0, 0, 0];
  let counted: number | undefined;
  const completes = (moreOld: number, moreNew: number): boolean =>
    old + moreOld === stated?.oldCount && added + moreNew === stated.newCount;

  for (; cursor.content(run) !== undefined; run++) {
    const text = cursor.syntax(run);
    const sign = text.charAt(0) || blankSign;
    if (!" -+\\".includes(sign)) break;
    if (endsMail(cursor, run, around.inMail) && !completes(1, 0)) break;
    if (startsFile(cursor, run) && !(completes(1, 1) && (isGit || !namesOneFile(cursor, run)))) break;
    if (sign === " " || sign === "-") old++;
    if (sign === " " || sign === "+") added++;
    // Spaces alone, past the counted lines, are an editor's.
    if (text !== "" && !(counted !== undefined && isBlank(text))) filled = run + 1;
    if (completes(0, 0)) counted = run + 1;
  }

  const byLines = { length: filled, countsAreRight: false, bullets: [] };
  if (counted === undefined) return byLines;
  // Past the counted lines, only what follows an empty line and reads as prose is left out.
  if (filled > counted && (around.inFence || !isBlank(cursor.syntax(counted)) || cursor.syntax(counted) === " "))
    return byLines;
  const bullets: HunkLine[] = [];
  for (let ahead = counted; ahead < filled; ahead++) {
    const text = cursor.syntax(ahead);
    if (isBullet(text))
      bullets.push({ sign: "-", text: text.slice(1), line: cursor.line + ahead, unterminated: false });
    else if (/^[-+\\]/.test(text)) return byLines;
  }
  return { length: counted, countsAreRight: true, bullets };
}

function startsFile(cursor: Cursor, ahead: number): boolean {
  return ["--- ", "+++ ", "@@"].every((start, offset) => cursor.syntax(ahead + offset).startsWith(start));
}

/** Tells the next file's header from the removal of "-- x" and the addition of "++ y". */
function namesOneFile(cursor: Cursor, ahead: number): boolean {
  const [before = "", after = ""] = [0, 1].map(
    (offset) =>
      cursor
        .syntax(ahead + offset)
        .slice(4)
        .split("\t", 1)[0],
  );
  const lastPart = (name: string): string => name.slice(name.lastIndexOf("/") + 1);
  return [before, after].includes("/dev/null") || (before.includes(".") && lastPart(before) === lastPart(after));
}
