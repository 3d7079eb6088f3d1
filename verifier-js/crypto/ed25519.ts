import { hashes, Point, verify } from "@noble/ed25519";
import { sha512 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { remember } from "../remember.js";

hashes.sha512 ??= sha512;

const ORDER = Point.CURVE().n;
const isSoundKey = remember(hasPrimeOrder, bytesToHex);

/**
 * The check of signatures by one key, or undefined if the bytes are not a sound key.
 *
 * Libraries disagree on non-canonical encodings, on points outside the prime-order subgroup and on `S >= L`. With all
 * of those refused first, the cofactored and the cofactorless equation accept the same signatures.
 */
export function ed25519(publicKey: Uint8Array): ((signature: Uint8Array, message: Uint8Array) => boolean) | undefined {
  if (!isSoundKey(publicKey)) return undefined;
  return (signature, message) =>
    signature.length === 64 &&
    littleEndian(signature.subarray(32)) < ORDER &&
    hasPrimeOrder(signature.subarray(0, 32)) &&
    verify(signature, message, publicKey, { zip215: false });
}

function hasPrimeOrder(encoded: Uint8Array): boolean {
  try {
    // Without ZIP 215, decoding refuses y >= p and a negative zero, which are the only non-canonical encodings.
    const point = Point.fromBytes(encoded, false);
    return !point.is0() && point.isTorsionFree();
  } catch {
    return false;
  }
}

function littleEndian(bytes: Uint8Array): bigint {
  return BigInt(`0x${bytesToHex(bytes.toReversed())}`);
}
