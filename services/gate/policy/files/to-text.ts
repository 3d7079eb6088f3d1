import { isUtf8 } from "node:buffer";
import { Refusal } from "../../../verdict/diagnostic.js";
import { toUtf8 } from "../../../verdict/tree/to-utf8.js";

export type Content = string | Uint8Array;

export const MAX_FILE_BYTES = 128 * 1024;

/** A file's text, the same however an editor saved it: no byte order mark, and each line ended by one line feed. */
export function toText(path: string, content: Content): string {
  const bytes = typeof content === "string" ? Buffer.from(content) : content;
  if (bytes.length > MAX_FILE_BYTES) {
    const hint = "Check that it is the right file.";
    throw new Refusal("FILE_TOO_LARGE", `${path} is larger than ${MAX_FILE_BYTES / 1024} KiB.`, { hint, path });
  }
  const utf8 = toUtf8(bytes)?.bytes;
  if (!utf8 || !isUtf8(utf8) || utf8.includes(0)) {
    throw new Refusal("FILE_NOT_TEXT", `${path} is neither UTF-8 nor UTF-16 text.`, {
      hint: "Save it as UTF-8.",
      path,
    });
  }
  return `${utf8
    .toString()
    .replace(/\r+\n?/g, "\n")
    .trimEnd()}\n`;
}
