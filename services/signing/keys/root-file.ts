import { createCipheriv, createDecipheriv, randomBytes, scryptSync } from "node:crypto";
import { z } from "zod";
import { formatPublicKey } from "../../../verifier-js/crypto/public-key.js";
import { readJsonFile } from "../../../verifier-js/encoding/read-json-file.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { type SecretKey, secretKeySchema, secretSigner } from "../signers/secret-signer.js";
import type { Signer } from "../signers/signer.js";

export const MIN_PASSPHRASE = 12;

// The format's name fixes the costs, so a file cannot ask for weak or ruinous ones. They take 128 MiB.
const FORMAT = "fixbond-root-v1";
const SCRYPT = { N: 2 ** 17, r: 8, p: 1, maxmem: 256 * 1024 * 1024 };

const rootFileSchema = z.object({
  format: z.literal(FORMAT),
  root: z.string(),
  salt: z.hex().length(32),
  nonce: z.hex().length(24),
  ciphertext: z.hex(),
  tag: z.hex().length(32),
});

export type RootFile = z.infer<typeof rootFileSchema>;

export function encryptRoot(key: SecretKey, passphrase: string): RootFile {
  if ([...passphrase].length < MIN_PASSPHRASE) {
    throw new Refusal("PASSPHRASE_TOO_SHORT", `The passphrase has fewer than ${MIN_PASSPHRASE} characters.`, {
      hint: "Use several random words.",
    });
  }
  const root = formatPublicKey(secretSigner(key).key);
  const [salt, nonce] = [randomBytes(16).toString("hex"), randomBytes(12).toString("hex")];
  const cipher = createCipheriv("aes-256-gcm", derive(passphrase, salt), Buffer.from(nonce, "hex"));
  cipher.setAAD(Buffer.from(root));
  const ciphertext = Buffer.concat([cipher.update(JSON.stringify(key)), cipher.final()]).toString("hex");
  return { format: FORMAT, root, salt, nonce, ciphertext, tag: cipher.getAuthTag().toString("hex") };
}

export function parseRootFile(content: Uint8Array): RootFile {
  try {
    return rootFileSchema.parse(readJsonFile(content, "The root file"));
  } catch {
    throw new Refusal("ROOT_FILE_INVALID", "That is not a root file, or it is damaged.", {
      hint: "Give the file that `fixbond keys init` wrote.",
    });
  }
}

export function decryptRoot({ root, salt, nonce, ciphertext, tag }: RootFile, passphrase: string): Signer {
  const decipher = createDecipheriv("aes-256-gcm", derive(passphrase, salt), Buffer.from(nonce, "hex"));
  decipher.setAAD(Buffer.from(root)).setAuthTag(Buffer.from(tag, "hex"));
  try {
    const plain = Buffer.concat([decipher.update(ciphertext, "hex"), decipher.final()]);
    return secretSigner(secretKeySchema.parse(JSON.parse(plain.toString())));
  } catch {
    throw new Refusal("PASSPHRASE_WRONG", "The passphrase is wrong, or the root file was altered.", {
      hint: "Try again, or use a backup of the file.",
    });
  }
}

function derive(passphrase: string, salt: string): Buffer {
  // Keyboards differ in how they spell an accent, and the root may be opened on another machine years later.
  return scryptSync(passphrase.normalize("NFKC"), Buffer.from(salt, "hex"), 32, SCRYPT);
}
