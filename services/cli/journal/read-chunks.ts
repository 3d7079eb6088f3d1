import { createReadStream } from "node:fs";
import { Refusal } from "../../verdict/diagnostic.js";
import { readFileStart } from "../verify/read-file-start.js";

/** An export of any size, from a file or from standard input for `-`. */
export async function* readChunks(path: string): AsyncGenerator<Buffer> {
  try {
    yield* (path === "-" ? process.stdin : createReadStream(path)) as AsyncIterable<Buffer>;
  } catch (cause) {
    // For the usual causes this fails too, and words them.
    await readFileStart(path, "the export", 0);
    throw new Refusal("FILE_UNREADABLE", `Cannot read the export ${path} to its end.`, { path }, { cause });
  }
}

export function requireOneStdin(...paths: (string | undefined)[]): void {
  if (paths.filter((path) => path === "-").length <= 1) return;
  throw new Refusal("USAGE", "Only one file can come from standard input.", { hint: "Name the others." });
}
