import { secp256k1 } from "@noble/curves/secp256k1.js";
import { type PublicKey, signatureCheck } from "../../../verifier-js/crypto/public-key.js";

const ORDER = secp256k1.Point.Fn.ORDER;

/**
 * Turns an ECDSA signature into the EVM's form: r, a low s, and v. An HSM or a KMS answers in DER or with r and s,
 * without a recovery id and with either s. Undefined if it is no signature by this key over this digest.
 */
export function toEvmSignature(answer: Uint8Array, digest: Uint8Array, key: PublicKey): Uint8Array | undefined {
  const parsed = parse(answer, "der") ?? (answer.length <= 65 ? parse(answer.subarray(0, 64), "compact") : undefined);
  if (!parsed) return undefined;
  const low = new secp256k1.Signature(parsed.r, parsed.hasHighS() ? ORDER - parsed.s : parsed.s).toBytes("compact");
  const isGood = signatureCheck(key);
  return [27, 28].map((v) => Uint8Array.of(...low, v)).find((signature) => isGood?.(signature, digest));
}

function parse(bytes: Uint8Array, format: "der" | "compact"): InstanceType<typeof secp256k1.Signature> | undefined {
  try {
    return secp256k1.Signature.fromBytes(bytes, format);
  } catch {
    return undefined;
  }
}
