import { installedOrDevelopment } from "./development-keys.js";
import { type InstalledList, KeyStore } from "./key-store.js";

/** This host's root and key list, with the ids of the listed keys that it can sign with. */
export function currentList(home: string, now: Date): Promise<InstalledList & { held: readonly string[] }> {
  return KeyStore.reading(home, async (store) => {
    const installed = await installedOrDevelopment(store, now);
    return { ...installed, held: installed.list.keys.filter((key) => store.holds(key)).map(({ id }) => id) };
  });
}
