import { readFile, stat } from "node:fs/promises";
import { z } from "zod";
import { HostError } from "../../../sandbox/host-error.js";
import { keyId, type PublicKey } from "../../../verifier-js/crypto/public-key.js";
import { commandSigner } from "../signers/command-signer.js";
import { secretKeySchema, secretSigner } from "../signers/secret-signer.js";
import type { Signer } from "../signers/signer.js";

export const providerSchema = z.discriminatedUnion("provider", [
  secretKeySchema.extend({ provider: z.literal("file") }),
  z.object({
    provider: z.literal("command"),
    key: z.object({ algorithm: z.string(), publicKey: z.string() }),
    command: z.tuple([z.string().min(1)], z.string()),
  }),
]);

/** How to sign with one key. */
export type Provider = z.infer<typeof providerSchema>;

export function signerOf(provider: Provider): Signer {
  return provider.provider === "file" ? secretSigner(provider) : commandSigner(provider.key, provider.command);
}

export async function readKeyFile<T>(path: string, parse: (value: unknown) => T): Promise<T> {
  try {
    return parse(JSON.parse(await readFile(path, "utf8")));
  } catch {
    // The cause is dropped, because a parser's message can quote the secret.
    throw damaged(path);
  }
}

/** Requires that a file held the key that was asked for, and that nobody else can read it. */
export async function checkKeyFile(path: string, found: PublicKey, expected: PublicKey): Promise<void> {
  if (keyId(found) !== keyId(expected)) throw damaged(path);
  if (((await stat(path)).mode & 0o077) !== 0) {
    const hint = `Run \`chmod 600 ${path}\`. If someone may have read it, revoke the key.`;
    throw new HostError("KEY_FILE_EXPOSED", `Other users have access to the key file ${path}.`, hint);
  }
}

function damaged(path: string): HostError {
  const hint = "Restore it from a backup. With development keys, delete its folder to start again under a new root.";
  return new HostError("KEY_FILE_DAMAGED", `The key file ${path} is missing, unreadable or damaged.`, hint);
}
