import { Point, utils } from "@noble/ed25519";
import { sha512 } from "@noble/hashes/sha2.js";
import { formatPublicKey } from "../../../verifier-js/crypto/public-key.js";
import { listed, localKey, seedOf, type TestKey } from "../keys.js";
import { listing, RECEIPT, saying } from "../receipts.js";
import { type Vector, vector } from "../vector.js";

// Each signature here satisfies an Ed25519 equation where that is possible, so a lax library would accept it.

const { n: L, p: P } = Point.CURVE();
const { scalar: secret, point: honest } = utils.getExtendedPublicKey(seedOf("local"));
const ORDER_8 = Point.fromHex("26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc05");

const toBytes = (value: bigint): Buffer => Buffer.from(value.toString(16).padStart(64, "0"), "hex").reverse();
const toInteger = (bytes: Uint8Array): bigint => BigInt(`0x${Buffer.from(bytes).reverse().toString("hex")}`);
const challenge = (...parts: Uint8Array[]): bigint => toInteger(sha512(Buffer.concat(parts))) % L;

/** The local key, signing with the nonce `r` but publishing `R` as its point. */
function withNonce(r: bigint, R: Uint8Array, addToS = 0n): TestKey {
  const sign = (message: Uint8Array): Buffer =>
    Buffer.concat([R, toBytes(((r + challenge(R, honest.toBytes(), message) * secret) % L) + addToS)]);
  return { ...localKey, sign };
}

/** A key `[a]B + T`, for a T of small order. It tries nonces until the challenge cancels T. */
function withTorsion(a: bigint, A: Uint8Array): TestKey {
  const sign = (message: Uint8Array): Buffer => {
    for (let r = 1n; ; r++) {
      const R = Point.BASE.multiply(r).toBytes();
      const k = challenge(R, A, message);
      if (k % 8n === 0n) return Buffer.concat([R, toBytes((r + k * a) % L)]);
    }
  };
  return { algorithm: "ed25519", publicKey: Buffer.from(A).toString("hex"), sign };
}

const resized = (length: number): TestKey => ({
  ...localKey,
  sign: (message) => Buffer.concat([localKey.sign(message)], length),
});

const nonce = Point.BASE.multiply(7n);

const UNSOUND_SIGNATURES = {
  "s-plus-order": withNonce(7n, nonce.toBytes(), L),
  "r-identity": withNonce(0n, Point.ZERO.toBytes()),
  "r-small-order": withNonce(0n, ORDER_8.toBytes()),
  "r-mixed-order": withNonce(7n, nonce.add(ORDER_8).toBytes()),
  "r-y-over-p": withNonce(0n, toBytes(P + 1n)),
  "r-negative-zero": withNonce(0n, toBytes(2n ** 255n + 1n)),
  "r-off-curve": withNonce(7n, toBytes(2n)),
  empty: resized(0),
  short: resized(63),
  long: resized(65),
};

const UNSOUND_KEYS = {
  identity: withTorsion(0n, Point.ZERO.toBytes()),
  "small-order": withTorsion(0n, ORDER_8.toBytes()),
  "mixed-order": withTorsion(secret, honest.add(ORDER_8).toBytes()),
  "y-over-p": withTorsion(0n, toBytes(P + 1n)),
  "negative-zero": withTorsion(0n, toBytes(2n ** 255n + 1n)),
  "off-curve": withTorsion(0n, toBytes(2n)),
  short: withTorsion(secret, honest.toBytes().subarray(1)),
};

export const signatureCases: Vector[] = [
  vector("ed25519-chosen-nonce", "valid", saying({}, withNonce(7n, nonce.toBytes()))),
  ...Object.entries(UNSOUND_SIGNATURES).map(([name, key]) =>
    vector(`ed25519-${name}`, "SIGNATURE_INVALID", saying({}, key)),
  ),
  ...Object.entries(UNSOUND_KEYS).flatMap(([name, key]) => [
    vector(`ed25519-key-${name}`, "KEY_INVALID", listing({ "keys.0": listed(key) }, saying({}, key))),
    vector(`ed25519-root-${name}`, "ROOT_INVALID", RECEIPT, { root: formatPublicKey(key) }),
  ]),
  vector("ed25519-unsound-key-unused", "valid", listing({ "keys.1": listed(UNSOUND_KEYS.identity) })),
];
