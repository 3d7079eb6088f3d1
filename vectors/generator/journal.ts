// A small journal, built straight from RFC 6962 and the C2SP texts, so that it shares no mistake with a verifier.
import { createHash } from "node:crypto";
import { type TestKey, testKey } from "./keys.js";

export const ORIGIN = "example.org/journal";

export const journalKey = testKey("journal");
export const witnessKeys = [testKey("witness a"), testKey("witness b")] as const;

const hash = (...parts: (Uint8Array | string)[]): Buffer =>
  parts.reduce((sum, part) => sum.update(part), createHash("sha256")).digest();

function split(leaves: readonly string[]): [string[], string[]] {
  const size = 2 ** Math.ceil(Math.log2(leaves.length) - 1);
  return [leaves.slice(0, size), leaves.slice(size)];
}

export function treeRoot(leaves: readonly string[]): Buffer {
  return leaves.length === 1 ? hash("\0", ...leaves) : hash("\x01", ...split(leaves).map(treeRoot));
}

export function inclusionPath(leaves: readonly string[], index: number): string[] {
  if (leaves.length === 1) return [];
  const [left, right] = split(leaves);
  return index < left.length
    ? [...inclusionPath(left, index), treeRoot(right).toString("hex")]
    : [...inclusionPath(right, index - left.length), treeRoot(left).toString("hex")];
}

/** The first `size` entries of a journal that has this entry at this index. The others' content plays no part. */
export function journalWith(entry: string, index: number, size: number): string[] {
  return Array.from({ length: size }, (_, at) => (at === index ? entry : `entry ${at}`));
}

export function checkpointBody(leaves: readonly string[], origin = ORIGIN): string {
  return `${origin}\n${leaves.length}\n${treeRoot(leaves).toString("base64")}\n`;
}

function line(name: string, type: number, { publicKey }: TestKey, signature: Uint8Array): string {
  const id = hash(`${name}\n`, Uint8Array.of(type), Buffer.from(publicKey, "hex")).subarray(0, 4);
  return `— ${name} ${Buffer.concat([id, signature]).toString("base64")}\n`;
}

export function signatureLine(body: string, key = journalKey, name = ORIGIN): string {
  return line(name, 1, key, key.sign(Buffer.from(body)));
}

export function cosignatureLine(body: string, key: TestKey, name: string, time = 1_750_000_000n): string {
  const stamp = Buffer.from(time.toString(16).padStart(16, "0"), "hex");
  return line(name, 4, key, Buffer.concat([stamp, key.sign(Buffer.from(`cosignature/v1\ntime ${time}\n${body}`))]));
}
