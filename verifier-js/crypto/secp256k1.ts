import { keccak_256 } from "@noble/hashes/sha3.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { Point, recoverPublicKey, Signature } from "@noble/secp256k1";

/**
 * The compressed key that made a signature in the EVM's form (r, s, and v of 27 or 28) over a 32-byte digest.
 * A high s is refused, as the contract refuses it: otherwise anyone could give a signature a second spelling.
 */
export function recoverKey(signature: Uint8Array, digest: Uint8Array): Uint8Array | undefined {
  const v = signature[64];
  if (signature.length !== 65 || (v !== 27 && v !== 28) || digest.length !== 32) return undefined;
  const recovered = Uint8Array.of(v - 27, ...signature.subarray(0, 64));
  try {
    if (Signature.fromBytes(recovered, "recovered").hasHighS()) return undefined;
    return recoverPublicKey(recovered, digest, { prehash: false });
  } catch {
    return undefined;
  }
}

/** The check of signatures by one key, or undefined if the bytes are not a compressed point. */
export function secp256k1(publicKey: Uint8Array): ((signature: Uint8Array, digest: Uint8Array) => boolean) | undefined {
  const key = bytesToHex(publicKey);
  if (publicKey.length !== 33 || !pointOf(key)) return undefined;
  return (signature, digest) => bytesToHex(recoverKey(signature, digest) ?? Uint8Array.of()) === key;
}

/** The EVM address of a sound key, in lower case. */
export function addressOf(publicKey: Uint8Array | string): string {
  const point = Point.fromHex(typeof publicKey === "string" ? publicKey : bytesToHex(publicKey));
  return `0x${bytesToHex(keccak_256(point.toBytes(false).subarray(1)).subarray(12))}`;
}

function pointOf(hex: string): Point | undefined {
  try {
    return Point.fromHex(hex);
  } catch {
    return undefined;
  }
}
