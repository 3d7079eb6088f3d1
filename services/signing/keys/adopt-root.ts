import { checkKeyListFile, checkRoot, checkSuccession } from "../../../verifier-js/checks/key-list.js";
import { Rejection } from "../../../verifier-js/rejection.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { generateSecretKey, secretSigner } from "../signers/secret-signer.js";
import { type InstalledList, KeyStore } from "./key-store.js";
import { createPrivateFile } from "./private-file.js";
import { publishList } from "./publish-list.js";
import { encryptRoot } from "./root-file.js";

/** Makes a root, writes it encrypted to `path`, and installs its first list, which is empty. */
export function createRoot(
  home: string,
  { path, passphrase, replace, now }: { path: string; passphrase: string; replace: boolean; now: Date },
): Promise<InstalledList> {
  return KeyStore.locked(home, async (store) => {
    if (!replace) refuseOtherRoot(await store.installed());
    const secret = generateSecretKey();
    await createPrivateFile(path, encryptRoot(secret, passphrase)).catch((error: NodeJS.ErrnoException) => {
      const problem = error.code === "EEXIST" ? "it already exists" : error.code;
      throw new Refusal("ROOT_FILE_UNWRITABLE", `Cannot write the root file ${path}: ${problem}.`, {
        hint: "Name a new file in a folder that you can write to. A root is never overwritten.",
      });
    });
    return publishList(store, secretSigner(secret), { serial: 1, development: false, keys: [] }, now);
  });
}

/** Installs a list that was signed elsewhere. `root` may be left out once this host has that root. */
export function installList(
  home: string,
  content: Uint8Array,
  options: { root?: string | undefined; replace: boolean },
): Promise<InstalledList> {
  return KeyStore.locked(home, async (store) => {
    const current = await store.installed();
    const root = options.root ?? current?.root;
    if (root === undefined) {
      throw new Refusal("ROOT_NEEDED", "This host has no root key yet.", { hint: "Give its public key with --root." });
    }
    if (current?.root !== root && !options.replace) refuseOtherRoot(current);
    try {
      const next = { root, ...checkKeyListFile(content, checkRoot(root), "The key list") };
      if (current?.root === root) checkSuccession(current, next);
      await store.install(next);
      return next;
    } catch (error) {
      if (!(error instanceof Rejection)) throw error;
      const hint =
        "Give the latest output of `fixbond keys export` from where the root is kept, and that root as --root.";
      throw new Refusal(error.code, error.message, { hint });
    }
  });
}

function refuseOtherRoot(current: InstalledList | undefined): void {
  if (!current) return;
  const kind = current.list.development ? "a development root" : "a root";
  throw new Refusal("ROOT_EXISTS", `This data folder already has ${kind}, ${current.root}.`, {
    hint: "Add --replace-root to switch. Earlier receipts will still verify, but only under the earlier root.",
  });
}
