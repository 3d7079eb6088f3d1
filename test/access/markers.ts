import { randomBytes } from "node:crypto";
import { gunzipSync } from "node:zlib";

// New in each run, so that nothing which an earlier one left in a cache can match.
const PREFIX = `mk${randomBytes(4).toString("hex")}`;
const MARKER = new RegExp(`${PREFIX}_([a-z_]+?)_end`, "gi");
const ENCODED = /[\w+/-]{24,}/g;
const HEX = /[0-9a-f]{32,}/gi;

/** A word that can be a Python name or a file's. */
export const marker = (name: string): string => `${PREFIX}_${name}_end`;

const decoded = new Map<string, string[]>();

/** The names of the markers in these bytes, under any layers of gzip, base64 and hex. */
export function markersIn(content: Uint8Array | string): string[] {
  const bytes = Buffer.from(content);
  const text = (bytes.indexOf("1f8b08", 0, "hex") === 0 ? unzipped(bytes) : bytes).toString("latin1");
  const found = [...text.matchAll(MARKER)].map(([, name]) => name!.toLowerCase());
  for (const [run] of text.matchAll(ENCODED)) {
    if (!decoded.has(run)) decoded.set(run, readingsOf(run).flatMap(markersIn));
    found.push(...decoded.get(run)!);
  }
  return [...new Set(found)];
}

/** A run may begin with characters that are not part of the encoded value, so each alignment is tried. */
function readingsOf(run: string): Buffer[] {
  const asHex = [...run.matchAll(HEX)].flatMap(([digits]) => [0, 1].map((at) => Buffer.from(digits.slice(at), "hex")));
  return [...asHex, ...[0, 1, 2, 3].map((at) => Buffer.from(run.slice(at), "base64"))];
}

function unzipped(bytes: Buffer): Buffer {
  try {
    return gunzipSync(bytes);
  } catch {
    // Random bytes that only begin like gzip.
    return bytes;
  }
}
