import { parsePublicKey, type PublicKey } from "../../../verifier-js/crypto/public-key.js";
import { generateSecretKey, secretSigner } from "../signers/secret-signer.js";
import type { Signer } from "../signers/signer.js";
import { withKey } from "./key-changes.js";
import { ALGORITHMS, type Role } from "./key-rules.js";
import type { InstalledList, KeyStore } from "./key-store.js";
import { publishList } from "./publish-list.js";

/** Development keys start at the earliest time there is, so that a clock set back does not stop a laptop signing. */
export const EARLIEST = "2000-01-01T00:00:00Z";

export function addNewKey(store: KeyStore, role: Role): Promise<PublicKey> {
  return store.add({ provider: "file", ...generateSecretKey(ALGORITHMS[role]) });
}

/** The installed list. On first use that is a development list, with a root and a local key made here. */
export async function installedOrDevelopment(store: KeyStore, now: Date): Promise<InstalledList> {
  const installed = await store.installed();
  if (installed) return installed;
  const root = generateSecretKey();
  await store.add({ provider: "file", ...root });
  const keys = withKey([], await addNewKey(store, "local"), "local", EARLIEST);
  return publishList(store, secretSigner(root), { serial: 1, development: true, keys }, now);
}

/** The root's signer, if this is a development list that was made on this host. */
export async function developmentRoot(store: KeyStore, { root, list }: InstalledList): Promise<Signer | undefined> {
  const key = parsePublicKey(root);
  return list.development && key && store.holds(key) ? store.signer(key) : undefined;
}
