import { createHash } from "node:crypto";
import { getPublicKey, hashes, sign } from "@noble/ed25519";
import { secp256k1 } from "@noble/curves/secp256k1.js";
import { sha512 } from "@noble/hashes/sha2.js";
import { formatPublicKey, keyId, type PublicKey } from "../../verifier-js/crypto/public-key.js";
import { canonicalBytes } from "../../verifier-js/encoding/canonical-json.js";
import { type Envelope, preAuthEncoding } from "../../verifier-js/format/envelope.js";
import { KEY_LIST_TYPE, type KeyList, type ListedKey } from "../../verifier-js/format/key-list.js";
import { edit } from "./edit.js";

hashes.sha512 = sha512;

export interface TestKey extends PublicKey {
  readonly sign: (message: Uint8Array) => Uint8Array;
}

/** These secrets are public: each is the SHA-256 of a name. */
export function seedOf(name: string): Uint8Array {
  return createHash("sha256").update(`fixbond test vectors: ${name}`).digest();
}

export function testKey(name: string): TestKey {
  const publicKey = Buffer.from(getPublicKey(seedOf(name))).toString("hex");
  return { algorithm: "ed25519", publicKey, sign: (message) => sign(message, seedOf(name)) };
}

/** Signs a digest in the EVM's form. */
export function evmKey(name: string): TestKey {
  const publicKey = Buffer.from(secp256k1.getPublicKey(seedOf(name))).toString("hex");
  const sign = (digest: Uint8Array): Uint8Array => {
    const [recovery = 0, ...rs] = secp256k1.sign(digest, seedOf(name), { prehash: false, format: "recovered" });
    return Uint8Array.of(...rs, 27 + recovery);
  };
  return { algorithm: "secp256k1", publicKey, sign };
}

export const rootKey = testKey("root");
export const localKey = testKey("local");
export const serviceKey = testKey("service");
export const strangerKey = testKey("stranger");
export const ROOT = formatPublicKey(rootKey);

export function listed({ algorithm, publicKey }: PublicKey, role = "local"): ListedKey {
  const id = keyId({ algorithm, publicKey });
  return { id, role, algorithm, publicKey, status: "active", notBefore: "2025-01-01T00:00:00Z", notAfter: null };
}

export const LIST: KeyList = {
  serial: 5,
  issuedAt: "2025-01-01T00:00:00Z",
  expiresAt: "2026-01-01T00:00:00Z",
  development: false,
  keys: [listed(localKey), listed(serviceKey, "service")],
};

export function envelopeOf(payloadType: string, payload: Uint8Array, key: TestKey): Envelope {
  const sig = Buffer.from(key.sign(preAuthEncoding(payloadType, payload))).toString("base64");
  return { payloadType, payload: Buffer.from(payload).toString("base64"), signatures: [{ keyid: keyId(key), sig }] };
}

/** The usual key list with some changes, signed. */
export function keyList(changes: Record<string, unknown> = {}, key = rootKey): Envelope {
  return envelopeOf(KEY_LIST_TYPE, canonicalBytes(edit(LIST, changes)), key);
}
