// The bodies of C2SP tlog-witness.
import { decodeBase64 } from "../../../verifier-js/encoding/base64.js";
import {
  MAX_CHECKPOINT_LENGTH,
  parseCheckpoint,
  type SignedCheckpoint,
} from "../../../verifier-js/journal/checkpoint.js";
import { formatNote } from "../../../verifier-js/journal/signed-note.js";

export interface AddCheckpoint {
  /** The size that the sender believes the witness to have cosigned last. */
  readonly old: number;
  readonly proof: readonly string[];
  readonly checkpoint: SignedCheckpoint;
}

export const SIZE_TYPE = "text/x.tlog.size";

export const MAX_BODY_BYTES = MAX_CHECKPOINT_LENGTH + 4096;

export function formatRequest({ old, proof, checkpoint }: AddCheckpoint): string {
  const hashes = proof.map((hash) => `${Buffer.from(hash, "hex").toString("base64")}\n`);
  return `old ${old}\n${hashes.join("")}\n${formatNote(checkpoint.note)}`;
}

export function parseRequest(body: string): AddCheckpoint | undefined {
  const [start, digits = "", lines = ""] = /^old (\d+)\n((?:[^\n]{44}\n){0,63})\n/.exec(body) ?? [];
  if (start === undefined) return undefined;
  const [old, checkpoint] = [parseSize(`${digits}\n`), parseCheckpoint(body.slice(start.length))];
  const proof = lines
    .split("\n")
    .slice(0, -1)
    .map((line) => Buffer.from(decodeBase64(line) ?? []).toString("hex"));
  if (old === undefined || !checkpoint || proof.some((hash) => hash.length !== 64)) return undefined;
  return { old, proof, checkpoint };
}

export function parseSize(line: string): number | undefined {
  return /^(0|[1-9]\d*)\n$/.test(line) && Number.isSafeInteger(Number(line)) ? Number(line) : undefined;
}

/** The text of a request or a response. Undefined if it is too long, and then the rest is not read. */
export async function readBody(body: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): Promise<string | undefined> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > MAX_BODY_BYTES) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}
