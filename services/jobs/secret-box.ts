import { createCipheriv, createDecipheriv, createHmac, randomBytes, randomUUID } from "node:crypto";
import { link, mkdir, readFile, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { HostError } from "../../sandbox/host-error.js";
import { createPrivateFile } from "../signing/keys/private-file.js";

const [NONCE_BYTES, TAG_BYTES] = [12, 16];
const HINT = "Every `fixbond serve` of one database needs the same keys folder. Restore it from a backup.";

/** AES-256-GCM under a key from the data folder. What is sealed for one `purpose` opens for no other. */
export interface SecretBox {
  seal(purpose: string, text: string): Promise<Buffer>;
  open(purpose: string, sealed: Buffer): Promise<string>;
}

export function secretBox(home: string): SecretBox {
  const path = join(home, "keys", "api-secrets.json");
  let master: Buffer | undefined;
  const keyFor = async (purpose: string): Promise<Buffer> =>
    createHmac("sha256", (master ??= await masterKey(path)))
      .update(purpose)
      .digest();
  return {
    async seal(purpose, text) {
      const nonce = randomBytes(NONCE_BYTES);
      const cipher = createCipheriv("aes-256-gcm", await keyFor(purpose), nonce);
      return Buffer.concat([nonce, cipher.update(text), cipher.final(), cipher.getAuthTag()]);
    },
    async open(purpose, sealed) {
      const key = await keyFor(purpose);
      try {
        const cipher = createDecipheriv("aes-256-gcm", key, sealed.subarray(0, NONCE_BYTES));
        cipher.setAuthTag(sealed.subarray(-TAG_BYTES));
        return Buffer.concat([cipher.update(sealed.subarray(NONCE_BYTES, -TAG_BYTES)), cipher.final()]).toString();
      } catch {
        throw new HostError("SECRET_UNREADABLE", `${path} does not open a secret in the database.`, HINT);
      }
    },
  };
}

async function masterKey(path: string): Promise<Buffer> {
  const text = await readFile(path, "utf8").catch(async (error: NodeJS.ErrnoException) => {
    if (error.code !== "ENOENT") throw error;
    await createKey(path);
    return readFile(path, "utf8");
  });
  const hex = /"key": "([0-9a-f]{64})"/.exec(text)?.[1];
  if (hex === undefined) throw new HostError("KEY_FILE_DAMAGED", `${path} holds no key.`, HINT);
  return Buffer.from(hex, "hex");
}

/** A link appears whole or not at all, and the first process to make it wins. */
async function createKey(path: string): Promise<void> {
  const draft = `${path}.${randomUUID()}.tmp`;
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  await createPrivateFile(draft, { key: randomBytes(32).toString("hex") });
  try {
    await link(draft, path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
  } finally {
    await rm(draft);
  }
}
