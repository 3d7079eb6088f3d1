import { createHash } from "node:crypto";
import { Point } from "@noble/ed25519";
import { signedMessage, type Envelope, type Key } from "./issuer.js";
import type { Random } from "./random.js";

const { n: L, p: P } = Point.CURVE();
const ORDER_EIGHT = Point.fromHex("c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac037a");

const toNumber = (bytes: Buffer) => BigInt(`0x${Buffer.from(bytes).reverse().toString("hex")}`);
const toBytes = (value: bigint) => Buffer.from(value.toString(16).padStart(64, "0"), "hex").reverse();
const sha512 = (...parts: Buffer[]) => createHash("sha512").update(Buffer.concat(parts)).digest();
const torsion = (random: Random) => ORDER_EIGHT.multiply(BigInt(1 + random.below(7)));

/** Bytes in the place of a point: random, non-canonical, of small order or of mixed order. */
export function doubtfulPoint(honest: string, random: Random): string {
  return random.pick([
    () => random.bytes(32).toString("hex"),
    () => toBytes(P + BigInt(random.below(19))).toString("hex"),
    () => toBytes(random.pick([0n, 1n, P - 1n]) + random.pick([0n, 2n ** 255n])).toString("hex"),
    () => torsion(random).toHex(),
    () => Point.fromHex(honest).add(torsion(random)).toHex(),
    () => Point.fromHex(honest).negate().toHex(),
  ])();
}

/** Signatures that some Ed25519 library would accept and that the format refuses. */
export function laxSignature(envelope: Envelope, key: Key, random: Random): Buffer {
  const honest = Buffer.from(envelope.signatures[0].sig, "base64");
  if (random.oneIn(3)) {
    const s = toNumber(honest.subarray(32)) + L * BigInt(1 + random.below(14));
    return Buffer.concat([honest.subarray(0, 32), toBytes(s)]);
  }
  const nonce = random.pick([0n, toNumber(random.bytes(31))]);
  const blemish = nonce === 0n && random.oneIn(2) ? Point.ZERO : torsion(random);
  const r = Buffer.from((nonce === 0n ? blemish : Point.BASE.multiply(nonce).add(blemish)).toBytes());
  const secret = (toNumber(sha512(key.seed).subarray(0, 32)) & (2n ** 254n - 8n)) | (2n ** 254n);
  const message = signedMessage(envelope.payloadType, Buffer.from(envelope.payload, "base64"));
  const challenge = toNumber(sha512(r, Buffer.from(key.hex, "hex"), message));
  return Buffer.concat([r, toBytes((nonce + challenge * secret) % L)]);
}
