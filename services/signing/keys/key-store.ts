import { existsSync } from "node:fs";
import { mkdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { HostError } from "../../../sandbox/host-error.js";
import { withLock } from "../../../sandbox/with-lock.js";
import { type CheckedList, checkKeyListFile, checkRoot } from "../../../verifier-js/checks/key-list.js";
import { keyId, type PublicKey } from "../../../verifier-js/crypto/public-key.js";
import { commandSigner } from "../signers/command-signer.js";
import { secretKeySchema, secretSigner } from "../signers/secret-signer.js";
import type { Signer } from "../signers/signer.js";
import { replacePrivateFile } from "./private-file.js";

/** The root that this host answers to, and the latest list that it has from that root. */
export interface InstalledList extends CheckedList {
  readonly root: string;
}

const providerSchema = z.discriminatedUnion("provider", [
  secretKeySchema.extend({ provider: z.literal("file") }),
  z.object({
    provider: z.literal("command"),
    key: z.object({ algorithm: z.string(), publicKey: z.string() }),
    command: z.tuple([z.string().min(1)], z.string()),
  }),
]);

/** How to sign with one key. */
export type Provider = z.infer<typeof providerSchema>;

const trustSchema = z.object({ root: z.string(), keyList: z.looseObject({}) });

export function signerOf(provider: Provider): Signer {
  return provider.provider === "file" ? secretSigner(provider) : commandSigner(provider.key, provider.command);
}

/** The `keys` folder of a data folder. */
export class KeyStore {
  private constructor(private readonly folder: string) {}

  /** The only way to a store, so that two commands never make two roots, or two lists with one serial. */
  static async locked<T>(home: string, use: (store: KeyStore) => Promise<T>): Promise<T> {
    const folder = join(home, "keys");
    await mkdir(folder, { recursive: true, mode: 0o700 });
    return withLock(join(folder, "lock"), () => use(new KeyStore(folder)));
  }

  async installed(): Promise<InstalledList | undefined> {
    const path = join(this.folder, "trust.json");
    if (!existsSync(path)) return undefined;
    return readKeyFile(path, (value) => {
      const { root, keyList } = trustSchema.parse(value);
      return { root, ...checkKeyListFile(JSON.stringify(keyList), checkRoot(root), "The installed key list") };
    });
  }

  async install(next: InstalledList): Promise<void> {
    const previous = await this.installed();
    // Receipts under the former root still need that root, and may need its list.
    if (previous && previous.root !== next.root) await this.save(`trust-${checkRoot(previous.root).id}.json`, previous);
    await this.save("trust.json", next);
  }

  async add(provider: Provider): Promise<Signer> {
    const signer = signerOf(provider);
    await replacePrivateFile(this.pathOf(signer.key), provider);
    return signer;
  }

  holds(key: PublicKey): boolean {
    return existsSync(this.pathOf(key));
  }

  async signer(key: PublicKey): Promise<Signer> {
    const path = this.pathOf(key);
    const signer = await readKeyFile(path, (value) => signerOf(providerSchema.parse(value)));
    if (keyId(signer.key) !== keyId(key)) throw damaged(path);
    if (((await stat(path)).mode & 0o077) !== 0) {
      const hint = `Run \`chmod 600 ${path}\`. If someone may have read it, revoke the key.`;
      throw new HostError("KEY_FILE_EXPOSED", `Other users have access to the key file ${path}.`, hint);
    }
    return signer;
  }

  private save(name: string, { root, envelope }: InstalledList): Promise<void> {
    return replacePrivateFile(join(this.folder, name), { root, keyList: envelope });
  }

  private pathOf(key: PublicKey): string {
    return join(this.folder, `${keyId(key)}.key`);
  }
}

async function readKeyFile<T>(path: string, parse: (value: unknown) => T): Promise<T> {
  try {
    return parse(JSON.parse(await readFile(path, "utf8")));
  } catch {
    // The cause is dropped, because a parser's message can quote the secret.
    throw damaged(path);
  }
}

function damaged(path: string): HostError {
  const hint = "Restore it from a backup. With development keys, delete its folder to start again under a new root.";
  return new HostError("KEY_FILE_DAMAGED", `The key file ${path} is missing, unreadable or damaged.`, hint);
}
