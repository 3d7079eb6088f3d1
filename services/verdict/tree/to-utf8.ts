const UTF8_MARK = Buffer.from([0xef, 0xbb, 0xbf]);

export interface Recoded {
  readonly bytes: Buffer;
  /** What had to be undone. With "none" and "bom" the bytes are not checked, and may be in any 8-bit encoding. */
  readonly from: "none" | "bom" | "utf-16";
}

/** Undoes what Windows tools do to a text file's encoding. Undefined for UTF-16 that is damaged. */
export function toUtf8(input: Uint8Array): Recoded | undefined {
  const bytes = Buffer.from(input.buffer, input.byteOffset, input.byteLength);
  if (bytes.subarray(0, 3).equals(UTF8_MARK)) return { bytes: bytes.subarray(3), from: "bom" };
  const order = utf16Order(bytes);
  if (!order) return { bytes, from: "none" };
  if (bytes.length % 2 === 1) return undefined;
  const text = (order === "little" ? bytes : Buffer.from(bytes).swap16()).toString("utf16le");
  return /\p{Surrogate}/u.test(text) ? undefined : { bytes: Buffer.from(text.replace(/^\ufeff/, "")), from: "utf-16" };
}

function utf16Order(bytes: Buffer): "little" | "big" | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "little";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "big";
  // Without a mark, UTF-16 shows as a zero in the same half of most ASCII characters.
  const sample = bytes.subarray(0, 4096);
  const zeros = (half: number): number => sample.filter((byte, at) => byte === 0 && at % 2 === half).length;
  const [even, odd] = [zeros(0), zeros(1)];
  if (Math.max(even, odd) <= sample.length / 4 || Math.min(even, odd) > sample.length / 32) return undefined;
  return odd > even ? "little" : "big";
}
