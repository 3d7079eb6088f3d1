import { createCipheriv, createDecipheriv, randomBytes } from "node:crypto";
import { HostError } from "../../../../sandbox/host-error.js";

export const KEY_BYTES = 32;
const [NONCE_BYTES, TAG_BYTES] = [12, 16];
const OPTIONS = { authTagLength: TAG_BYTES };

/** A row's table and primary key. As associated data, it keeps one row's content from passing for another's. */
export type Identity = readonly [table: string, ...key: (string | number | boolean)[]];

/** AES-256-GCM: a random nonce, the ciphertext and the tag. */
export function encrypt(key: Buffer, identity: Identity, plain: Uint8Array): Buffer {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv("aes-256-gcm", key, nonce, OPTIONS).setAAD(Buffer.from(JSON.stringify(identity)));
  return Buffer.concat([nonce, cipher.update(plain), cipher.final(), cipher.getAuthTag()]);
}

export function decrypt(key: Buffer, identity: Identity, stored: Buffer): Buffer {
  try {
    const cipher = createDecipheriv("aes-256-gcm", key, stored.subarray(0, NONCE_BYTES), OPTIONS);
    cipher.setAAD(Buffer.from(JSON.stringify(identity))).setAuthTag(stored.subarray(NONCE_BYTES).subarray(-TAG_BYTES));
    const plain = cipher.update(stored.subarray(NONCE_BYTES, -TAG_BYTES));
    cipher.final();
    return plain;
  } catch (cause) {
    throw damaged(identity, cause);
  }
}

export function damaged(identity: Identity, cause?: unknown): HostError {
  const message = `A task's row is missing or was changed in the database: ${identity.join(" ")}.`;
  return new HostError("TASK_DAMAGED", message, "Restore the database from a backup.", { cause });
}
