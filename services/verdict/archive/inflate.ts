import { pipeline } from "node:stream/promises";
import type { Transform } from "node:stream";
import { damaged } from "./member.js";

/**
 * Inflates off the main thread into one buffer of `room` bytes, of which the system backs only the part that is
 * written. Undefined as soon as more comes out.
 */
export async function inflate(inflater: Transform, input: Buffer, room: number): Promise<Buffer | undefined> {
  const output = Buffer.allocUnsafeSlow(room);
  let size = 0;
  try {
    await pipeline([input], inflater, async (chunks: AsyncIterable<Buffer>) => {
      for await (const chunk of chunks) {
        size += chunk.length;
        if (size > room) throw new RangeError("There is no room.");
        chunk.copy(output, size - chunk.length);
      }
    });
  } catch (cause) {
    if (size > room) return undefined;
    throw damaged((cause as Error).message, { cause });
  }
  return output.subarray(0, size);
}
