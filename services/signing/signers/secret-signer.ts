import { createHash, createPrivateKey, createPublicKey, randomBytes, sign } from "node:crypto";
import { secp256k1 } from "@noble/curves/secp256k1.js";
import { z } from "zod";
import { remember } from "../../../verifier-js/remember.js";
import type { Signer } from "./signer.js";

// RFC 8410's PKCS #8 structure, up to the 32-byte seed.
const ED25519_PKCS8_PREFIX = Buffer.from("302e020100300506032b657004220420", "hex");

// Key files are read afresh for each action, and this is most of the cost. Only the secret's digest is kept.
const secp256k1KeyOf = remember(
  (secret: Buffer) => Buffer.from(secp256k1.getPublicKey(secret, true)).toString("hex"),
  (secret) => createHash("sha256").update(secret).digest("hex"),
);

/** Another suite is one more entry here, and one in the verifier. */
const SUITES = {
  ed25519(seed: Buffer): Signer {
    const key = createPrivateKey({ key: Buffer.concat([ED25519_PKCS8_PREFIX, seed]), format: "der", type: "pkcs8" });
    const publicKey = createPublicKey(key).export({ format: "der", type: "spki" }).subarray(-32).toString("hex");
    return { key: { algorithm: "ed25519", publicKey }, sign: (message) => Promise.resolve(sign(null, message, key)) };
  },
  secp256k1(secret: Buffer): Signer {
    const publicKey = secp256k1KeyOf(secret);
    const sign = (digest: Uint8Array): Promise<Uint8Array> =>
      Promise.resolve(secp256k1.sign(digest, secret, { prehash: false }));
    return { key: { algorithm: "secp256k1", publicKey }, sign };
  },
};

export const secretKeySchema = z.object({
  algorithm: z.enum(Object.keys(SUITES) as (keyof typeof SUITES)[]),
  secret: z.string().regex(/^[0-9a-f]{64}$/),
});

export type SecretKey = z.infer<typeof secretKeySchema>;

export function generateSecretKey(algorithm: SecretKey["algorithm"] = "ed25519"): SecretKey {
  const secret = algorithm === "secp256k1" ? secp256k1.utils.randomSecretKey() : randomBytes(32);
  return { algorithm, secret: Buffer.from(secret).toString("hex") };
}

export function secretSigner({ algorithm, secret }: SecretKey): Signer {
  return SUITES[algorithm](Buffer.from(secret, "hex"));
}
