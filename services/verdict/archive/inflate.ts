import { pipeline } from "node:stream/promises";
import type { Transform } from "node:stream";
import { noteDropped } from "../memory/garbage.js";
import { damaged, isHostFault } from "./member.js";

/** Inflates off the main thread, and returns the part of `output` that it has filled. Undefined as soon as more comes out. */
export async function inflate(
  inflater: Transform,
  input: AsyncIterable<Buffer>,
  output: Buffer,
): Promise<Buffer | undefined> {
  const room = output.length;
  let size = 0;
  try {
    await pipeline(input, inflater, async (chunks: AsyncIterable<Buffer>) => {
      for await (const chunk of chunks) {
        size += chunk.length;
        if (size > room) throw new RangeError("There is no room.");
        chunk.copy(output, size - chunk.length);
        noteDropped(chunk.length);
      }
    });
  } catch (cause) {
    if (size > room) return undefined;
    if (isHostFault(cause)) throw cause;
    throw damaged((cause as Error).message, { cause });
  }
  return output.subarray(0, size);
}
