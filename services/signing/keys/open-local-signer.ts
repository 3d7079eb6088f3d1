import { HostError } from "../../../sandbox/host-error.js";
import type { ListedKey } from "../../../verifier-js/format/key-list.js";
import { formatTime } from "../../../verifier-js/format/scalars.js";
import type { Signer } from "../signers/signer.js";
import { addNewKey, developmentRoot, EARLIEST, installedOrDevelopment } from "./development-keys.js";
import { activeKeys, withKey } from "./key-changes.js";
import { type InstalledList, KeyStore } from "./key-store.js";
import { publishList } from "./publish-list.js";

/** The key that signs `fixbond check`'s receipts at `now`, with the list that vouches for it. */
export function openLocalSigner(home: string, now: Date): Promise<{ trust: InstalledList; signer: Signer }> {
  const time = formatTime(now);
  return KeyStore.locked(home, async (store) => {
    const trust = await keepDevelopmentUsable(store, await installedOrDevelopment(store, now), now);
    if (time > trust.list.expiresAt) {
      const hint = "Run `fixbond keys renew` where the root key is kept, then `fixbond keys install` here.";
      throw new HostError("KEY_LIST_EXPIRED", `The key list expired at ${trust.list.expiresAt}.`, hint);
    }
    const key = usableKey(store, trust, time);
    if (!key) {
      throw new HostError(
        "NO_SIGNING_KEY",
        `This host holds no local key that is active at ${time}.`,
        "Check the clock. Or make a key with `fixbond keys new`, have the root issue it, and install the new list.",
      );
    }
    return { trust, signer: await store.signer(key) };
  });
}

/** Nobody tends development keys, so an expired list or a missing key is mended on the spot. */
async function keepDevelopmentUsable(store: KeyStore, trust: InstalledList, now: Date): Promise<InstalledList> {
  const { list } = trust;
  const time = formatTime(now);
  const usable = usableKey(store, trust, time);
  if (usable && time <= list.expiresAt) return trust;
  const root = await developmentRoot(store, trust);
  if (!root) return trust;
  const keys = usable ? list.keys : withKey(list.keys, (await addNewKey(store)).key, "local", EARLIEST);
  return publishList(store, root, { ...list, serial: list.serial + 1, keys }, now);
}

function usableKey(store: KeyStore, { list }: InstalledList, time: string): ListedKey | undefined {
  return activeKeys(list.keys, "local").findLast(
    (key) => key.notBefore <= time && time <= (key.notAfter ?? time) && store.holds(key),
  );
}
