import type { Cursor } from "./cursor.js";
import type { BinaryHunk } from "./file-change.js";
import { patchRefusal } from "./patch-refusal.js";

const DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";
const DIGIT_VALUES = new Map([...DIGITS].map((digit, value) => [digit, value]));
const BLOCK = /^(literal|delta) (\d{1,15})$/;

/** Reads what follows `GIT binary patch`: the change, and then the change that would undo it, which is not needed. */
export function parseBinary(cursor: Cursor, path: string | undefined): BinaryHunk {
  cursor.advance();
  const forward = parseBlock(cursor, path);
  if (cursor.syntax() === "" && BLOCK.test(cursor.syntax(1))) {
    cursor.advance();
    parseBlock(cursor, path);
  }
  return forward;
}

function parseBlock(cursor: Cursor, path: string | undefined): BinaryHunk {
  const [, method, size] = BLOCK.exec(cursor.syntax()) ?? [];
  const chunks: Buffer[] = [];
  if (method !== undefined) {
    for (cursor.advance(); /^[A-Za-z]\S+$/.test(cursor.syntax()); cursor.advance()) {
      const chunk = decodeLine(cursor.syntax());
      if (!chunk) throw patchRefusal("PATCH_MALFORMED", { line: cursor.line, path }, "the binary data is damaged");
      chunks.push(chunk);
    }
  }
  if (chunks.length === 0)
    throw patchRefusal("PATCH_MALFORMED", { line: cursor.line, path }, "the binary data is missing");
  return { method: method === "delta" ? "delta" : "literal", size: Number(size), deflated: Buffer.concat(chunks) };
}

/** One letter gives the number of bytes, from 1 to 52. Then come five base-85 digits for every four bytes. */
function decodeLine(text: string): Buffer | undefined {
  const length = (DIGIT_VALUES.get(text.charAt(0)) ?? 0) - 9;
  const words = Math.ceil(length / 4);
  if (text.length !== 1 + words * 5) return undefined;
  const bytes = Buffer.alloc(words * 4);
  for (let word = 0; word < words; word++) {
    let value = 0;
    for (const digit of text.slice(1 + word * 5, 6 + word * 5)) value = value * 85 + (DIGIT_VALUES.get(digit) ?? NaN);
    if (!(value <= 0xffffffff)) return undefined;
    bytes.writeUInt32BE(value, word * 4);
  }
  return bytes.subarray(0, length);
}
