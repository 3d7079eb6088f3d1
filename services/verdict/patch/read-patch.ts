import { createReadStream } from "node:fs";
import { Refusal } from "../diagnostic.js";
import { fileRefusal } from "../tree/file-refusal.js";
import { checkPatchSize } from "./limits.js";

/** Reads a patch from a file, or from standard input for `-`. It stops as soon as the size limit is passed. */
export async function readPatch(pathOrDash: string): Promise<Buffer> {
  if (pathOrDash === "-" && process.stdin.isTTY) {
    throw new Refusal("PATCH_UNREADABLE", "The patch is to come from standard input, but that is a terminal.", {
      hint: "Pipe the patch in, as in `git diff | fixbond check TASK -`, or name a file.",
    });
  }
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    const stream: AsyncIterable<Buffer> = pathOrDash === "-" ? process.stdin : createReadStream(pathOrDash);
    for await (const chunk of stream) {
      size += chunk.length;
      checkPatchSize(size);
      chunks.push(chunk);
    }
  } catch (error) {
    throw fileRefusal(error, "PATCH_UNREADABLE", "read", pathOrDash === "-" ? "standard input" : pathOrDash);
  }
  return Buffer.concat(chunks);
}
