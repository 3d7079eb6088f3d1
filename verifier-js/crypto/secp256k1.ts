import { weierstrass } from "@noble/curves/abstract/weierstrass.js";
import { keccak_256 } from "@noble/hashes/sha3.js";
import { bytesToHex } from "@noble/hashes/utils.js";

// SEC 2, section 2.4.1. The library's ready-made curve brings signing and DER along, which no browser should download.
const Point = weierstrass({
  p: 0xfffffffffffffffffffffffffffffffffffffffffffffffffffffffefffffc2fn,
  n: 0xfffffffffffffffffffffffffffffffebaaedce6af48a03bbfd25e8cd0364141n,
  h: 1n,
  a: 0n,
  b: 7n,
  Gx: 0x79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798n,
  Gy: 0x483ada7726a3c4655da4fbfc0e1108a8fd17b448a68554199c47d08ffb10d4b8n,
});

const { Fn } = Point;

/**
 * The compressed key that made a signature in the EVM's form (r, s, and v of 27 or 28) over a 32-byte digest.
 * A high s is refused, as the contract refuses it: otherwise anyone could give a signature a second spelling.
 */
export function recoverKey(signature: Uint8Array, digest: Uint8Array): Uint8Array | undefined {
  const [, x, sHex, v] = /^(.{64})(.{64})(1b|1c)$/.exec(bytesToHex(signature)) ?? [];
  if (v === undefined || digest.length !== 32) return undefined;
  const [r, s, z] = [x, sHex, bytesToHex(digest)].map((hex) => BigInt(`0x${hex}`)) as [bigint, bigint, bigint];
  if (!Fn.isValidNot0(r) || s === 0n || s > Fn.ORDER / 2n) return undefined;
  // SEC 1, section 4.1.6: the key is (sR - zG) / r.
  const key = pointOf(`${v === "1b" ? "02" : "03"}${x}`)
    ?.multiplyUnsafe(Fn.div(s, r))
    .subtract(Point.BASE.multiplyUnsafe(Fn.div(Fn.create(z), r)));
  return key && !key.is0() ? key.toBytes(true) : undefined;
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

function pointOf(hex: string): typeof Point.BASE | undefined {
  try {
    return Point.fromHex(hex);
  } catch {
    return undefined;
  }
}
