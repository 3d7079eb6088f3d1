import { secp256k1 } from "@noble/curves/secp256k1.js";

const ORDER = secp256k1.Point.Fn.ORDER;
const word = (value: bigint): string => value.toString(16).padStart(64, "0");

/** What can be made of a good signature without its key. A lax library takes the first three for the same signer's. */
export function spoiled(signature: string): Record<string, string> {
  const [r, s, v] = [signature.slice(0, 64), signature.slice(64, 128), signature.slice(128)];
  const otherV = v === "1b" ? "1c" : "1b";
  return {
    "high-s": r + word(ORDER - BigInt(`0x${s}`)) + otherV,
    "v-from-zero": r + s + (v === "1b" ? "00" : "01"),
    "v-with-chain": r + s + (v === "1b" ? "25" : "26"),
    "other-v": r + s + otherV,
    "zero-r": word(0n) + s + v,
    "zero-s": r + word(0n) + v,
    "r-is-order": word(ORDER) + s + v,
    "r-off-curve": word(5n) + s + v,
  };
}
