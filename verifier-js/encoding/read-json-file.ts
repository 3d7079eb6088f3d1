import { Rejection } from "../rejection.js";
import { decodeText } from "./decode-text.js";
import { parseJson } from "./parse-json.js";

export const MAX_FILE_BYTES = 1024 * 1024;

/** A file's bytes, or its text. */
export type FileContent = Uint8Array | string;

/** Reads a receipt, a key list or errata in any of the forms in which an editor or a shell may have saved it. */
export function readJsonFile(content: FileContent, what: string, limit = MAX_FILE_BYTES): unknown {
  // One character past the limit is enough to refuse a text, however long it is.
  const bytes = typeof content === "string" ? new TextEncoder().encode(content.slice(0, limit + 1)) : content;
  if (bytes.length > limit) throw new Rejection("INPUT_TOO_LARGE", `${what} is larger than ${limit / 2 ** 20} MiB.`);
  const text = decodeText(bytes);
  if (text === undefined) throw new Rejection("ENCODING_INVALID", `${what} is not text in UTF-8 or UTF-16.`);
  return parseJson(text, what);
}
