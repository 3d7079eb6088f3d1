// C2SP signed-note and tlog-cosignature, with Ed25519 only.
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, concatBytes, hexToBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import { ed25519 } from "../crypto/ed25519.js";
import { decodeBase64, encodeBase64 } from "../encoding/base64.js";

/** The signature types: a log's signature, and a witness's timestamped cosignature. */
export const SIGNATURE = 1;
export const COSIGNATURE = 4;
export type SignatureType = typeof SIGNATURE | typeof COSIGNATURE;

export const MAX_SIGNATURES = 64;

export interface NoteKey {
  readonly name: string;
  /** Ed25519, in hex. */
  readonly publicKey: string;
}

export interface NoteSignature {
  readonly name: string;
  /** Four bytes, in hex. */
  readonly keyId: string;
  readonly signature: Uint8Array;
}

export interface Note {
  /** With its final newline. */
  readonly text: string;
  readonly signatures: readonly NoteSignature[];
}

/** Splits a note into its parts, and checks no signature. Undefined if it is malformed. */
export function parseNote(note: string): Note | undefined {
  const gap = note.lastIndexOf("\n\n");
  // Control characters other than newline, and lone surrogates.
  if (gap < 0 || !note.endsWith("\n") || /[^\n -\ud7ff\ue000-\u{10ffff}]/u.test(note)) return undefined;
  const lines = note.slice(gap + 2, -1).split("\n");
  if (lines.length > MAX_SIGNATURES) return undefined;
  const signatures = lines.map(parseSignature);
  return signatures.every((one) => one !== undefined) ? { text: note.slice(0, gap + 1), signatures } : undefined;
}

function parseSignature(line: string): NoteSignature | undefined {
  const [, name, encoded = ""] = /^\u2014 ([^\p{White_Space}+]+) (\S+)$/u.exec(line) ?? [];
  const bytes = decodeBase64(encoded);
  if (name === undefined || bytes === undefined || bytes.length < 5) return undefined;
  return { name, keyId: bytesToHex(bytes.subarray(0, 4)), signature: bytes.subarray(4) };
}

export function formatSignature({ name, keyId, signature }: NoteSignature): string {
  return `\u2014 ${name} ${encodeBase64(concatBytes(hexToBytes(keyId), signature))}\n`;
}

export function formatNote({ text, signatures }: Note): string {
  return `${text}\n${signatures.map(formatSignature).join("")}`;
}

export function noteKeyId({ name, publicKey }: NoteKey, type: SignatureType): string {
  const hashed = concatBytes(utf8ToBytes(`${name}\n`), Uint8Array.of(type), hexToBytes(publicKey));
  return bytesToHex(sha256(hashed).subarray(0, 4));
}

/** The note's lines that claim to be by this key. Lines by other keys are to be ignored. */
export function signaturesBy(note: Note, key: NoteKey, type: SignatureType): NoteSignature[] {
  const id = noteKeyId(key, type);
  return note.signatures.filter(({ name, keyId }) => name === key.name && keyId === id);
}

/** Whether the key signed the note, and every line that claims to be by it is good. */
export function isSignedBy(note: Note, key: NoteKey): boolean {
  const lines = signaturesBy(note, key, SIGNATURE);
  return lines.length > 0 && lines.every(({ signature }) => verifies(key, signature, utf8ToBytes(note.text)));
}

export function cosignedMessage(text: string, seconds: number): Uint8Array {
  return utf8ToBytes(`cosignature/v1\ntime ${seconds}\n${text}`);
}

/** When the witness first cosigned, in seconds since 1970. Undefined if it did not, or if one of its lines is bad. */
export function cosignedAt(note: Note, key: NoteKey): number | undefined {
  const times = signaturesBy(note, key, COSIGNATURE).map(({ signature }) => {
    const seconds = parseInt(bytesToHex(signature.subarray(0, 8)), 16);
    const message = cosignedMessage(note.text, seconds);
    return Number.isSafeInteger(seconds) && verifies(key, signature.subarray(8), message) ? seconds : undefined;
  });
  return times.length > 0 && times.every((time) => time !== undefined) ? Math.min(...times) : undefined;
}

function verifies({ publicKey }: NoteKey, signature: Uint8Array, message: Uint8Array): boolean {
  return ed25519(hexToBytes(publicKey))?.(signature, message) ?? false;
}
