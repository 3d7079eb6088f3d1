// The "vkey" of C2SP signed-note, in which logs and witnesses give each other their keys.
import { bytesToHex, concatBytes, hexToBytes } from "@noble/hashes/utils.js";
import { ed25519 } from "../crypto/ed25519.js";
import { decodeBase64, encodeBase64 } from "../encoding/base64.js";
import { type NoteKey, noteKeyId, type SignatureType } from "./signed-note.js";

export function formatVerifierKey(key: NoteKey, type: SignatureType): string {
  const material = concatBytes(Uint8Array.of(type), hexToBytes(key.publicKey));
  return `${key.name}+${noteKeyId(key, type)}+${encodeBase64(material)}`;
}

/** Undefined unless the text is a sound key of this type, with the right id. White space around it is ignored. */
export function parseVerifierKey(text: string, type: SignatureType): NoteKey | undefined {
  const [, name, encoded = ""] = /^([^\p{White_Space}\p{Cc}+]+)\+[0-9a-f]{8}\+(\S+)$/u.exec(text.trim()) ?? [];
  const publicKey = decodeBase64(encoded)?.subarray(1);
  if (name === undefined || publicKey === undefined || !ed25519(publicKey)) return undefined;
  const key = { name, publicKey: bytesToHex(publicKey) };
  return formatVerifierKey(key, type) === text.trim() ? key : undefined;
}
