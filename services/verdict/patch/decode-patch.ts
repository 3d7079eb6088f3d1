/* eslint-disable no-control-regex -- colour codes start with the escape character */
import { toUtf8 } from "../tree/to-utf8.js";
import { checkPatchSize, PATCH_LIMITS, tooLarge } from "./limits.js";
import { patchRefusal } from "./patch-refusal.js";
import type { Repairs } from "./repairs.js";
import { BOM, isBlank } from "./trim.js";

export interface PatchText {
  readonly lines: readonly string[];
  readonly hasFinalNewline: boolean;
}

const COLOUR = /(\x1b\[[\d;]{0,40}[mK])/;
const COLOURED_HEADER = /^(?:\x1b\[[\d;]{0,40}m){1,4}(?:diff |--- |@@)/;

/** Splits a patch into lines, undoing what was done to it as a whole: its encoding and its colours. */
export function decodePatch(input: Uint8Array, repairs: Repairs): PatchText {
  checkPatchSize(input.length);
  const recoded = toUtf8(input);
  if (!recoded) throw patchRefusal("PATCH_MALFORMED", {}, "the patch is UTF-16 text that is damaged or cut short");
  if (recoded.from !== "none") repairs.note(recoded.from === "bom" ? "PATCH_BOM_REMOVED" : "PATCH_UTF16_DECODED");

  const text = recoded.bytes.toString("latin1");
  const lineEnd = text.includes("\n") || !text.includes("\r") ? "\n" : "\r";
  if (lineEnd === "\r") repairs.note("PATCH_LINE_ENDS_CONVERTED");
  let lines = text.split(lineEnd, PATCH_LIMITS.lines + 2);
  if (lines.some((line) => COLOURED_HEADER.test(line))) {
    repairs.note("PATCH_COLOUR_REMOVED");
    lines = lines.map(withoutColour);
  }
  const hasFinalNewline = lines.at(-1) === "";
  if (hasFinalNewline) lines.pop();
  if (lines.length > PATCH_LIMITS.lines) throw tooLarge(`has more than ${PATCH_LIMITS.lines} lines`);
  if (lines.length === 1 && /^(diff|---) /.test(text) && text.includes("@@ -")) {
    throw patchRefusal("PATCH_MALFORMED", {}, "the patch has lost its line ends, as with curl -d for --data-binary");
  }

  // Files that were joined together each bring their own mark.
  for (const [index, line] of lines.entries()) {
    if (!line.startsWith(BOM)) continue;
    repairs.note("PATCH_BOM_REMOVED", { line: index + 1 });
    lines[index] = line.slice(BOM.length);
  }
  return { lines, hasFinalNewline };
}

/** Colours wrap a line's sign, its indentation and its text. An escape in the midst of the text is the file's own. */
function withoutColour(line: string): string {
  const pieces = line.split(COLOUR);
  const plain = pieces.filter((_, index) => index % 2 === 0).join("");
  if (!/^[-+ ]/.test(plain)) return plain;
  const signed = pieces.findIndex((piece, index) => index % 2 === 0 && piece !== "");
  const isText = (piece: string, index: number): boolean =>
    index % 2 === 0 && !isBlank(index === signed ? piece.slice(1) : piece);
  const [first, last] = [pieces.findIndex(isText), pieces.findLastIndex(isText)];
  return pieces.filter((_, index) => index % 2 === 0 || (index > first && index < last)).join("");
}
