import { HostError } from "../../../sandbox/host-error.js";
import type { Signer } from "../signers/signer.js";
import { type InstalledList, KeyStore } from "./key-store.js";
import { listWithRoles, SERVICE_ROLES, usableKey } from "./usable-keys.js";

export interface JournalSigner {
  /** The list that vouches for the key. It also names the witnesses. */
  readonly trust: InstalledList;
  readonly signer: Signer;
  /** The key's name, which is the first line of every checkpoint. */
  readonly origin: string;
}

/** The key that signs the journal's checkpoints at `now`. */
export function openJournalSigner(home: string, now: Date): Promise<JournalSigner> {
  return KeyStore.reading(home, async (store) => {
    const trust = await listWithRoles(store, SERVICE_ROLES, now);
    const key = usableKey(store, trust, "journal", now);
    if (key.name === undefined) {
      const hint = "Have the root issue another with `fixbond keys rotate --role journal --name ORIGIN`.";
      throw new HostError("NO_SIGNING_KEY", "The journal's key has no name in the key list.", hint);
    }
    return { trust, signer: await store.signer(key), origin: key.name };
  });
}
