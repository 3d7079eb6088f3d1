import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { withLock } from "../../../sandbox/with-lock.js";
import { type CheckedList, checkKeyListFile, checkRoot } from "../../../verifier-js/checks/key-list.js";
import { formatPublicKey, keyId, type PublicKey } from "../../../verifier-js/crypto/public-key.js";
import { generateSecretKey } from "../signers/secret-signer.js";
import type { Signer } from "../signers/signer.js";
import { checkKeyFile, type Provider, providerSchema, readKeyFile, signerOf } from "./key-file.js";
import { createPrivateFile, replacePrivateFile } from "./private-file.js";

/** The root that this host answers to, and the latest list that it has from that root. */
export interface InstalledList extends CheckedList {
  readonly root: string;
}

const trustSchema = z.object({ root: z.string(), keyList: z.looseObject({}) });

/** The roles whose keys cannot move money. */
const UNGATED: readonly string[] = ["local", "journal"];

/** The `keys` folder of a data folder. */
export class KeyStore {
  readonly walletPath: string;

  private constructor(
    private readonly folder: string,
    private readonly isLocked: boolean,
  ) {
    this.walletPath = join(folder, "gas-wallet.key");
  }

  /** The only way to change a store, so that two commands never make two roots, or two lists with one serial. */
  static async locked<T>(home: string, use: (store: KeyStore) => Promise<T>): Promise<T> {
    const folder = join(home, "keys");
    await mkdir(folder, { recursive: true, mode: 0o700 });
    return withLock(join(folder, "lock"), () => use(new KeyStore(folder, true)));
  }

  /**
   * For what seldom writes. The lock costs a process, and files are replaced whole, so `use` is first tried without it.
   * If it then fails, or wants to write, it is run again under the lock.
   */
  static reading<T>(home: string, use: (store: KeyStore) => Promise<T>): Promise<T> {
    return use(new KeyStore(join(home, "keys"), false)).catch(() => KeyStore.locked(home, use));
  }

  async installed(): Promise<InstalledList | undefined> {
    const path = join(this.folder, "trust.json");
    if (!existsSync(path)) return undefined;
    return readKeyFile(path, (value) => {
      const { root, keyList } = trustSchema.parse(value);
      return checkedList(root, JSON.stringify(keyList));
    });
  }

  async install(next: InstalledList): Promise<void> {
    const previous = await this.installed();
    // Receipts under the former root still need that root, and may need its list.
    if (previous && previous.root !== next.root) await this.save(`trust-${checkRoot(previous.root).id}.json`, previous);
    await this.save("trust.json", next);
  }

  async add(provider: Provider): Promise<PublicKey> {
    this.requireLock();
    const { key } = signerOf(provider);
    await replacePrivateFile(this.pathOf(key), provider);
    return key;
  }

  /** The gas wallet's public key. If there is no wallet yet, `first` becomes it. One is never replaced: it holds coins. */
  async wallet(first?: Provider): Promise<PublicKey> {
    if (!existsSync(this.walletPath)) {
      this.requireLock();
      await createPrivateFile(this.walletPath, first ?? { provider: "file", ...generateSecretKey("secp256k1") });
    }
    return readKeyFile(this.walletPath, (value) => signerOf(providerSchema.parse(value)).key);
  }

  holds(key: PublicKey): boolean {
    return existsSync(this.pathOf(key));
  }

  /** The signer of a development root, a local key or a journal key. Only `openServiceKeys` opens any other. */
  async signer(key: PublicKey): Promise<Signer> {
    const trust = await this.installed();
    const role = trust?.list.keys.find(({ id }) => id === keyId(key))?.role;
    if (role === undefined ? formatPublicKey(key) !== trust?.root : !UNGATED.includes(role)) {
      throw new Error("Only the gate may sign with that key.");
    }
    const path = this.pathOf(key);
    const signer = await readKeyFile(path, (value) => signerOf(providerSchema.parse(value)));
    await checkKeyFile(path, signer.key, key);
    return signer;
  }

  pathOf(key: PublicKey): string {
    return join(this.folder, `${keyId(key)}.key`);
  }

  private save(name: string, { root, envelope }: InstalledList): Promise<void> {
    this.requireLock();
    return replacePrivateFile(join(this.folder, name), { root, keyList: envelope });
  }

  private requireLock(): void {
    if (!this.isLocked) throw new Error("The keys' folder is changed only under its lock.");
  }
}

let lastChecked: { readonly file: string; readonly installed: InstalledList } | undefined;

/** The file is read each time, so a revocation counts at once. Only the same bytes are spared a second verification. */
function checkedList(root: string, file: string): InstalledList {
  if (lastChecked?.file !== file || lastChecked.installed.root !== root) {
    lastChecked = { file, installed: { root, ...checkKeyListFile(file, checkRoot(root), "The installed key list") } };
  }
  return lastChecked.installed;
}
