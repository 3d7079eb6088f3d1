// C2SP tlog-checkpoint.
import { bytesToHex, hexToBytes } from "@noble/hashes/utils.js";
import { decodeBase64, encodeBase64 } from "../encoding/base64.js";
import type { TreeHead } from "./merkle.js";
import { type Note, parseNote } from "./signed-note.js";

export interface Checkpoint extends TreeHead {
  /** The log's name. */
  readonly origin: string;
}

export interface SignedCheckpoint extends Checkpoint {
  readonly note: Note;
}

export const MAX_CHECKPOINT_LENGTH = 128 * 1024;

/** The text that a log signs. */
export function checkpointText({ origin, size, root }: Checkpoint): string {
  return `${origin}\n${size}\n${encodeBase64(hexToBytes(root))}\n`;
}

/** Reads a whole note, and checks no signature: see `isSignedBy`. Undefined if it is malformed. */
export function parseCheckpoint(signed: string): SignedCheckpoint | undefined {
  const note = signed.length <= MAX_CHECKPOINT_LENGTH ? parseNote(signed) : undefined;
  if (note === undefined) return undefined;
  // Extension lines may follow these three, and mean nothing here.
  const [, origin, digits, encoded = ""] = /^([^\n]+)\n(0|[1-9][0-9]*)\n([^\n]+)\n(?:[^\n]+\n)*$/.exec(note.text) ?? [];
  const [size, root] = [Number(digits), decodeBase64(encoded)];
  if (origin === undefined || !Number.isSafeInteger(size) || root?.length !== 32) return undefined;
  return { origin, size, root: bytesToHex(root), note };
}
