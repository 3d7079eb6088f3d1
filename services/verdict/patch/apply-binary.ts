import { inflateSync } from "node:zlib";
import type { BinaryHunk } from "./file-change.js";
import type { Budget } from "./limits.js";

/** The new content, or undefined if the data is damaged or was made for other content. */
export function applyBinary(
  before: Buffer,
  { method, size, deflated }: BinaryHunk,
  budget: Budget,
): Buffer | undefined {
  budget.inflate(size);
  let data: Buffer;
  try {
    data = inflateSync(deflated, { maxOutputLength: Math.max(size, 1) });
  } catch {
    return undefined;
  }
  if (data.length !== size) return undefined;
  return method === "literal" ? data : applyDelta(before, data, budget);
}

/** Git's pack delta: both sizes, then instructions that copy from the old content or insert new bytes. */
function applyDelta(before: Buffer, delta: Buffer, budget: Budget): Buffer | undefined {
  let at = 0;
  const next = (): number => delta[at++] ?? 0;
  const readSize = (): number => {
    let size = 0;
    for (let scale = 1, byte = 0x80; byte & 0x80 && scale < 2 ** 49; scale *= 128)
      size += ((byte = next()) & 0x7f) * scale;
    return size;
  };
  /** Each set bit says that the next byte of the number is present. */
  const readSparse = (bits: number): number => {
    let value = 0;
    for (let scale = 1; bits > 0; bits >>= 1, scale *= 256) if (bits & 1) value += next() * scale;
    return value;
  };

  if (readSize() !== before.length) return undefined;
  const size = readSize();
  budget.inflate(size);
  const after = Buffer.alloc(size);
  let filled = 0;
  while (at < delta.length) {
    budget.step(4);
    const instruction = next();
    const copies = instruction >= 0x80;
    const [source, start] = copies ? [before, readSparse(instruction & 0x0f)] : [delta, at];
    const length = copies ? readSparse((instruction >> 4) & 0x07) || 0x10000 : instruction;
    if (length === 0 || start + length > source.length || filled + length > size) return undefined;
    filled += source.copy(after, filled, start, start + length);
    if (!copies) at += length;
  }
  return filled === size && at === delta.length ? after : undefined;
}
