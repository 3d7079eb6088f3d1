import { noteDropped } from "../memory/garbage.js";

const PIECE_BYTES = 64 * 1024;

/** Bytes that need not all be in memory. */
export interface Source {
  readonly length: number;
  /** Stops short at the source's end. */
  read(start: number, end: number): Promise<Buffer>;
}

export function sourceOf(bytes: Uint8Array): Source {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  return { length: bytes.length, read: (start, end) => Promise.resolve(buffer.subarray(start, end)) };
}

export async function* piecesOf(source: Source, start = 0, end = source.length): AsyncGenerator<Buffer> {
  for (let at = start; at < Math.min(end, source.length); at += PIECE_BYTES) {
    const piece = await source.read(at, Math.min(at + PIECE_BYTES, end));
    yield piece;
    noteDropped(2 * piece.length);
  }
}

/** Returns the part of `output` that the pieces have filled. They must fit. */
export async function fill(output: Buffer, pieces: AsyncIterable<Buffer>): Promise<Buffer> {
  let size = 0;
  for await (const piece of pieces) size += piece.copy(output, size);
  return output.subarray(0, size);
}
