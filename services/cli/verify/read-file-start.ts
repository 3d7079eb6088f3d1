import { createReadStream } from "node:fs";
import { MAX_FILE_BYTES } from "../../../verifier-js/encoding/read-json-file.js";
import { Refusal } from "../../verdict/diagnostic.js";

const CAUSES: Readonly<Record<string, string>> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a folder",
  EACCES: "permission is denied",
};

/** Reads a file, or standard input for `-`, and stops one byte past the limit: the caller can tell that it is over. */
export async function readFileStart(path: string, what: string, limit = MAX_FILE_BYTES): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of (path === "-" ? process.stdin : createReadStream(path)) as AsyncIterable<Buffer>) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > limit) break;
    }
  } catch (cause) {
    const code = (cause as NodeJS.ErrnoException).code ?? "unknown error";
    const message = `Cannot read ${what} ${path}: ${CAUSES[code] ?? code}.`;
    throw new Refusal("FILE_UNREADABLE", message, { hint: "Check the path.", path }, { cause });
  }
  return Buffer.concat(chunks).subarray(0, limit + 1);
}
