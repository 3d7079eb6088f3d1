import type { Cursor } from "./cursor.js";
import type { FileChange, Hunk } from "./file-change.js";
import { parseBinary } from "./parse-binary.js";
import { displayName, parseHeader } from "./parse-header.js";
import { parseHunk, type Surroundings } from "./parse-hunk.js";
import { patchRefusal } from "./patch-refusal.js";
import type { Repairs } from "./repairs.js";
import { checkLeftovers } from "./check-leftovers.js";

/** Reads one file's header and all of its hunks. */
export function parseFileChange(cursor: Cursor, commit: number, around: Surroundings, repairs: Repairs): FileChange {
  const header = parseHeader(cursor);
  const place = { line: header.line, path: displayName(header) };
  const change = { ...header, commit, wasCrlf: cursor.isCrlf, hunks: [] };
  if (cursor.isCrlf) repairs.note("PATCH_LINE_ENDS_CONVERTED", place);

  if (cursor.syntax() === "GIT binary patch") return { ...change, binary: parseBinary(cursor, place.path) };
  if (header.isGit && cursor.syntax().startsWith("Binary files ")) {
    cursor.advance();
    return { ...change, binary: "omitted" };
  }

  const hunks: Hunk[] = [];
  while (skipToHunk(cursor)) hunks.push(parseHunk(cursor, header, around, repairs));
  if (hunks.length > 0) return { ...change, hunks };
  if (header.promisesContent) {
    const code = cursor.isSpent(1) ? "PATCH_TRUNCATED" : "PATCH_MALFORMED";
    throw patchRefusal(code, place, "no hunk, starting with @@, follows the header");
  }
  checkLeftovers(cursor, true, around, place.path);
  return change;
}

function skipToHunk(cursor: Cursor): boolean {
  let ahead = 0;
  while (cursor.content(ahead) !== undefined && cursor.syntax(ahead) === "") ahead++;
  if (!/^@@(?!@)/.test(cursor.syntax(ahead))) return false;
  cursor.advance(ahead);
  return true;
}
