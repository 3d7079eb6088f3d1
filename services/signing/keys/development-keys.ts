import { parsePublicKey } from "../../../verifier-js/crypto/public-key.js";
import { generateSecretKey } from "../signers/secret-signer.js";
import type { Signer } from "../signers/signer.js";
import { withKey } from "./key-changes.js";
import type { InstalledList, KeyStore } from "./key-store.js";
import { publishList } from "./publish-list.js";

/** Development keys start at the earliest time there is, so that a clock set back does not stop a laptop signing. */
export const EARLIEST = "2000-01-01T00:00:00Z";

export function addNewKey(store: KeyStore): Promise<Signer> {
  return store.add({ provider: "file", ...generateSecretKey() });
}

/** The installed list. On first use that is a development list, with a root and a local key made here. */
export async function installedOrDevelopment(store: KeyStore, now: Date): Promise<InstalledList> {
  const installed = await store.installed();
  if (installed) return installed;
  const [root, local] = [await addNewKey(store), await addNewKey(store)];
  return publishList(
    store,
    root,
    { serial: 1, development: true, keys: withKey([], local.key, "local", EARLIEST) },
    now,
  );
}

/** The root's signer, if this is a development list that was made on this host. */
export async function developmentRoot(store: KeyStore, { root, list }: InstalledList): Promise<Signer | undefined> {
  const key = parsePublicKey(root);
  return list.development && key && store.holds(key) ? store.signer(key) : undefined;
}
