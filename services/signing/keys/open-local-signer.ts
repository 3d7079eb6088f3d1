import type { Signer } from "../signers/signer.js";
import { type InstalledList, KeyStore } from "./key-store.js";
import { listWithRoles, usableKey } from "./usable-keys.js";

/** The key that signs `fixbond check`'s receipts at `now`, with the list that vouches for it. */
export function openLocalSigner(home: string, now: Date): Promise<{ trust: InstalledList; signer: Signer }> {
  return KeyStore.reading(home, async (store) => {
    const trust = await listWithRoles(store, ["local"], now);
    return { trust, signer: await store.signer(usableKey(store, trust, "local", now)) };
  });
}
