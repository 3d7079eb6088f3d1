/** The text of a file in UTF-8 or UTF-16, without its byte order mark. Undefined if it is neither. */
export function decodeText(bytes: Uint8Array): string | undefined {
  const [first, second] = bytes;
  // JSON starts with an ASCII character, so a zero byte shows UTF-16 even where there is no mark.
  const bigEndian = (first === 0xfe && second === 0xff) || first === 0;
  const littleEndian = (first === 0xff && second === 0xfe) || second === 0;
  if (!bigEndian && !littleEndian) return decode("utf-8", bytes);
  // Swapped here because a Node built without ICU has no big-endian decoder.
  return decode("utf-16le", bigEndian ? Uint8Array.from(bytes, (_, index) => bytes[index ^ 1] ?? 0) : bytes);
}

function decode(encoding: string, bytes: Uint8Array): string | undefined {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}
