import { checkFormat, checkProse } from "./check-prose.js";
import { Cursor } from "./cursor.js";
import type { PatchText } from "./decode-patch.js";
import type { FileChange } from "./file-change.js";
import { endsMail, fenceAt, headerMargin, startsCommit } from "./landmarks.js";
import { PATCH_LIMITS, tooLarge } from "./limits.js";
import { parseFileChange } from "./parse-file-change.js";
import { patchRefusal, quoted } from "./patch-refusal.js";
import type { Repairs } from "./repairs.js";
import { isBlank } from "./trim.js";

/** Finds every file's change in a text that may also hold prose, Markdown fences and commit messages. */
export function parsePatch(text: PatchText, repairs: Repairs): FileChange[] {
  const cursor = new Cursor(text);
  const changes: FileChange[] = [];
  const excerpts: Excerpt[] = [];
  let fence: { marks: string; tag: string; line: number } | undefined;
  let summary: Summary | undefined;
  let [commit, inMail] = [0, false];

  for (let line = cursor.prose(); line !== undefined; line = cursor.prose()) {
    const margin = headerMargin(cursor);
    if (margin !== undefined) {
      if (margin !== "") repairs.note("PATCH_INDENT_REMOVED", cursor);
      cursor.enterFile(margin);
      changes.push(parseFileChange(cursor, commit, { inMail, inFence: fence !== undefined }, repairs));
      if (changes.length > PATCH_LIMITS.files) throw tooLarge(`changes more than ${PATCH_LIMITS.files} files`);
      continue;
    }
    if (!isBlank(line) && !/^(diff |Index: |={10})/.test(line)) repairs.note("PATCH_TEXT_IGNORED", cursor);
    if (startsCommit(line)) {
      [commit, inMail] = [commit + 1, !line.startsWith("commit ")];
      summary = skipMessage(cursor, fence?.marks);
      continue;
    }

    const found = fenceAt(line);
    if (found && (!fence || (found.tag === "" && found.marks.startsWith(fence.marks)))) {
      fence = fence ? undefined : { ...found, line: cursor.line };
      commit++;
    } else if (endsMail(cursor, 0, inMail)) summary = undefined;
    else if (fence && /^(u?diff|patch)\b/.test(fence.tag) && /^[-+](?!--)/.test(line.trimStart())) {
      excerpts.push({ line: cursor.line, text: line.trimStart() });
    } else checkProse(cursor, repairs);
    if (changes.length > 0 && breaksOff(cursor, line)) {
      throw patchRefusal("PATCH_TRUNCATED", cursor, `the patch breaks off at ${quoted(line)}`);
    }
    cursor.advance();
  }

  const last = changes.at(-1);
  if (!last) throw noDiff(text);
  if (fence && fence.line < last.line) throw patchRefusal("PATCH_TRUNCATED", fence, "this fence is never closed");
  checkExcerpts(excerpts, changes);
  if (summary && last.hunks.at(-1)?.ending !== "closed") checkSummary(summary, changes);
  return changes;
}

/** What a commit's diffstat promises. */
interface Summary {
  readonly line: number;
  readonly files: number;
  readonly lines: number;
}

/** Passes over a commit's message, which may quote anything, and its diffstat. */
function skipMessage(cursor: Cursor, fenceMarks: string | undefined): Summary | undefined {
  let summary: Summary | undefined;
  cursor.advance();
  for (let line = cursor.prose(); line !== undefined; cursor.advance(), line = cursor.prose()) {
    if (headerMargin(cursor) === "" || line === fenceMarks) break;
    if (line.startsWith("Content-")) checkFormat(cursor);
    if (line.startsWith("diff --c")) break;
    const [, files, added = 0, removed = 0] =
      /^ (\d+) files? changed(?:, (\d+) ins\S+?)?(?:, (\d+) del\S+)?$/.exec(line) ?? [];
    if (files !== undefined) summary = { line: cursor.line, files: +files, lines: +added + +removed };
  }
  return summary;
}

/** A mail that ends without its signature may have been cut between two hunks. Its diffstat tells. */
function checkSummary(summary: Summary, changes: readonly FileChange[]): void {
  const own = changes.filter(({ line }) => line > summary.line);
  const lines = own.flatMap(({ hunks }) => hunks.flatMap((hunk) => hunk.lines)).filter(({ sign }) => sign !== " ");
  if (own.length < summary.files || lines.length < summary.lines) {
    throw patchRefusal("PATCH_TRUNCATED", summary, "the commit holds fewer changes than this summary lists");
  }
}

/** Whether the text ends with the start of another file's header, or of another hunk. */
function breaksOff(cursor: Cursor, line: string): boolean {
  if (/^(diff -|Index: )/.test(line)) return cursor.isSpent(1);
  const starts = ["diff -", "index ", "@@", "--- ", "GIT binary patch", "similarity index "];
  return cursor.stopsIn() && line !== "" && !line.startsWith("--") && starts.some((start) => start.startsWith(line));
}

interface Excerpt {
  readonly line: number;
  readonly text: string;
}

/** A fenced diff without a header may illustrate the patch. If it shows anything else, that change would be lost. */
function checkExcerpts(excerpts: readonly Excerpt[], changes: readonly FileChange[]): void {
  if (excerpts.length === 0) return;
  const lines = changes.flatMap(({ hunks }) => hunks.flatMap((hunk) => hunk.lines));
  const known = new Set(lines.map(({ sign, text }) => sign + text.trim()));
  const lost = excerpts.find(({ text }) => !known.has(text.charAt(0) + text.slice(1).trim()));
  if (lost)
    throw patchRefusal("PATCH_MALFORMED", lost, `${quoted(lost.text)} has no file header and no @@ line before it`);
}

function noDiff({ lines }: PatchText): Error {
  const first = lines.findIndex((line) => !isBlank(line));
  if (first === -1) return patchRefusal("PATCH_EMPTY", {}, "the patch is empty");
  const cause = `no "diff --git" line, and no "---" and "+++" pair, was found; it starts ${quoted(lines[first] ?? "")}`;
  return patchRefusal("PATCH_NOT_A_DIFF", { line: first + 1 }, cause);
}
