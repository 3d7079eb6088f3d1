import type { Cursor } from "./cursor.js";
import { endsMail, fenceAt, headerMargin, isBullet, startsCommit } from "./landmarks.js";
import type { Surroundings } from "./parse-hunk.js";
import { patchRefusal, quoted } from "./patch-refusal.js";
import { isBlank } from "./trim.js";

/** What diff programs write between two files. */
const BETWEEN_FILES = /^(diff |Index: |={10}|index |Only in |Binary files |Common subdirectories: |Files? )/;

/** Refuses text after a hunk that may be the rest of it, cut off by a line that lost its sign. */
export function checkLeftovers(cursor: Cursor, countsAreRight: boolean, around: Surroundings, path?: string): void {
  let first: { line: number; text: string } | undefined;
  for (let ahead = 0; ; ahead++) {
    const prose = cursor.prose(ahead);
    if (prose === undefined || isBoundary(cursor, ahead, prose)) return;
    // Only git's own signature, its version, is sure enough to end a hunk that is miscounted.
    if (endsMail(cursor, ahead, around.inMail && countsAreRight)) return;
    const text = cursor.content(ahead) === undefined ? prose.trimStart() : cursor.syntax(ahead);
    if (isBlank(text) || (BETWEEN_FILES.test(text) && !first)) continue;
    first ??= { line: cursor.line + ahead, text };

    const isChange = /^[-+]/.test(text) && (around.inFence || first.line === cursor.line || !isBullet(text));
    // With wrong counts nothing vouches for the hunk's end, so prose must stand clearly apart from it.
    const isTooClose = !countsAreRight && (around.inFence || ahead === 0 || /^[ \t]/.test(text));
    if (isChange || isTooClose) {
      const cause = `${quoted(first.text)} is in or next to a hunk, but starts with none of "+", "-" and " "`;
      throw patchRefusal("PATCH_MALFORMED", { line: first.line, path }, cause);
    }
  }
}

function isBoundary(cursor: Cursor, ahead: number, prose: string): boolean {
  return (
    cursor.syntax(ahead).startsWith("@@") ||
    headerMargin(cursor, ahead) !== undefined ||
    fenceAt(prose) !== undefined ||
    startsCommit(prose)
  );
}
