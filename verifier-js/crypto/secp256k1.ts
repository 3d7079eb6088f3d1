import { secp256k1 as curve } from "@noble/curves/secp256k1.js";
import { keccak_256 } from "@noble/hashes/sha3.js";
import { bytesToHex, equalBytes } from "@noble/curves/utils.js";

/**
 * The compressed key that made a signature in the EVM's form (r, s, and v of 27 or 28) over a 32-byte digest.
 * A high s is refused, as the contract refuses it: otherwise anyone could give a signature a second spelling.
 */
export function recoverKey(signature: Uint8Array, digest: Uint8Array): Uint8Array | undefined {
  const v = signature[64];
  if (signature.length !== 65 || digest.length !== 32 || (v !== 27 && v !== 28)) return undefined;
  try {
    const parsed = curve.Signature.fromBytes(signature.subarray(0, 64), "compact").addRecoveryBit(v - 27);
    return parsed.hasHighS() ? undefined : parsed.recoverPublicKey(digest).toBytes(true);
  } catch {
    // r or s is out of range, or no point fits.
    return undefined;
  }
}

/** The check of signatures by one key, or undefined if the bytes are not a compressed point. */
export function secp256k1(publicKey: Uint8Array): ((signature: Uint8Array, digest: Uint8Array) => boolean) | undefined {
  if (!curve.utils.isValidPublicKey(publicKey, true)) return undefined;
  return (signature, digest) => equalBytes(recoverKey(signature, digest) ?? new Uint8Array(), publicKey);
}

/** The EVM address of a sound key, in lower case. */
export function addressOf(publicKey: Uint8Array | string): string {
  const point = typeof publicKey === "string" ? curve.Point.fromHex(publicKey) : curve.Point.fromBytes(publicKey);
  return `0x${bytesToHex(keccak_256(point.toBytes(false).subarray(1)).subarray(12))}`;
}
