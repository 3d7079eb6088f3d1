import { HostError } from "../../../sandbox/host-error.js";
import { sha256Hex } from "../../../verifier-js/crypto/sha256-hex.js";
import type { ListedKey } from "../../../verifier-js/format/key-list.js";
import { formatTime } from "../../../verifier-js/format/scalars.js";
import { addNewKey, developmentRoot, EARLIEST, installedOrDevelopment } from "./development-keys.js";
import { activeKeys, journalOrigin, withKey } from "./key-changes.js";
import type { Role } from "./key-rules.js";
import type { InstalledList, KeyStore } from "./key-store.js";
import { publishList } from "./publish-list.js";

/** A receipt with terms needs all three. They are made together, so that whichever is opened first, one list names them. */
export const SERVICE_ROLES: readonly Role[] = ["service", "settlement", "journal"];

/** The installed list. Nobody tends development keys, so an expired list or a missing key is mended on the spot. */
export async function listWithRoles(store: KeyStore, roles: readonly Role[], now: Date): Promise<InstalledList> {
  const trust = await installedOrDevelopment(store, now);
  const { list } = trust;
  const missing = roles.filter((role) => !findUsable(store, trust, role, now));
  if (missing.length === 0 && formatTime(now) <= list.expiresAt) return trust;
  const root = await developmentRoot(store, trust);
  if (!root) return trust;
  let { keys } = list;
  const origin = journalOrigin(keys) ?? `fixbond-development/${sha256Hex(trust.root).slice(0, 16)}`;
  for (const role of missing) {
    keys = withKey(keys, await addNewKey(store, role), role, EARLIEST, role === "journal" ? origin : undefined);
  }
  return publishList(store, root, { ...list, serial: list.serial + 1, keys }, now);
}

/** The newest key of a role that this host holds and may sign with at `now`. */
export function usableKey(store: KeyStore, trust: InstalledList, role: Role, now: Date): ListedKey {
  const time = formatTime(now);
  if (time > trust.list.expiresAt) {
    const hint = "Run `fixbond keys renew` where the root key is kept, then `fixbond keys install` here.";
    throw new HostError("KEY_LIST_EXPIRED", `The key list expired at ${trust.list.expiresAt}.`, hint);
  }
  const key = findUsable(store, trust, role, now);
  if (key) return key;
  throw new HostError(
    "NO_SIGNING_KEY",
    `This host holds no ${role} key that is active at ${time}.`,
    `Check the clock. Or make a key with \`fixbond keys new --role ${role}\`, have the root issue it, and install the new list.`,
  );
}

function findUsable(store: KeyStore, { list }: InstalledList, role: Role, now: Date): ListedKey | undefined {
  const time = formatTime(now);
  return activeKeys(list.keys, role).findLast(
    (key) => key.notBefore <= time && time <= (key.notAfter ?? time) && store.holds(key),
  );
}
