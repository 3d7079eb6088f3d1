import { hexToBytes } from "@noble/hashes/utils.js";
import { ed25519 } from "./ed25519.js";
import { secp256k1 } from "./secp256k1.js";
import { sha256Hex } from "./sha256-hex.js";

export interface PublicKey {
  readonly algorithm: string;
  /** The key's bytes in lower-case hex. */
  readonly publicKey: string;
}

export type SignatureCheck = (signature: Uint8Array, message: Uint8Array) => boolean;

/** Another suite is one more entry here. */
const SUITES = new Map<string, (publicKey: Uint8Array) => SignatureCheck | undefined>([
  ["ed25519", ed25519],
  ["secp256k1", secp256k1],
]);

/** Whether a root or a receipt's key may use it. secp256k1 signs only digests, for the EVM. */
export function signsEnvelopes(algorithm: string): boolean {
  return algorithm === "ed25519";
}

/** Undefined if the algorithm is unknown or the key is unsound. */
export function signatureCheck({ algorithm, publicKey }: PublicKey): SignatureCheck | undefined {
  return SUITES.get(algorithm)?.(hexToBytes(publicKey));
}

export function formatPublicKey({ algorithm, publicKey }: PublicKey): string {
  return `${algorithm}:${publicKey}`;
}

/** The reverse of `formatPublicKey`, for sound keys only. White space around the text is ignored. */
export function parsePublicKey(text: string): PublicKey | undefined {
  const [, algorithm, publicKey] = /^[ \t\r\n]*([a-z0-9-]+):((?:[0-9a-f]{2}){1,4096})[ \t\r\n]*$/.exec(text) ?? [];
  if (algorithm === undefined || publicKey === undefined) return undefined;
  return signatureCheck({ algorithm, publicKey }) && { algorithm, publicKey };
}

export function keyId(key: PublicKey): string {
  return sha256Hex(formatPublicKey(key));
}
