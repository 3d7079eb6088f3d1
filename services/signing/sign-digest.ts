import { HostError } from "../../sandbox/host-error.js";
import { formatPublicKey } from "../../verifier-js/crypto/public-key.js";
import { toEvmSignature } from "./signers/evm-signature.js";
import type { Signer } from "./signers/signer.js";

/** Has a secp256k1 key sign 32 bytes, and checks the answer. Gives r, a low s and v. Both are in hex, without 0x. */
export async function signDigest(signer: Signer, digest: string): Promise<string> {
  if (!/^[0-9a-f]{64}$/.test(digest)) throw new TypeError("A digest is 64 lower-case hex digits.");
  const message = Buffer.from(digest, "hex");
  const answer = await signer.sign(message);
  const signature = toEvmSignature(answer, message, signer.key);
  if (signature) return Buffer.from(signature).toString("hex");
  throw new HostError(
    "SIGNER_FAILED",
    `The signer's answer of ${answer.length} bytes is not a signature by ${formatPublicKey(signer.key)}.`,
    "A signing command must use that key, sign the 32 bytes without hashing them again, and write DER or raw r and s.",
  );
}
