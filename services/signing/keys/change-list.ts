import { formatPublicKey, type PublicKey } from "../../../verifier-js/crypto/public-key.js";
import type { KeyList, ListedKey } from "../../../verifier-js/format/key-list.js";
import { formatTime } from "../../../verifier-js/format/scalars.js";
import { Refusal } from "../../verdict/diagnostic.js";
import type { Signer } from "../signers/signer.js";
import { addNewKey, developmentRoot, EARLIEST, installedOrDevelopment } from "./development-keys.js";
import { activeKeys, withKey, withRetired, withRevoked } from "./key-changes.js";
import { GRACE_DAYS, type Role } from "./key-rules.js";
import { type InstalledList, KeyStore } from "./key-store.js";
import { lastGoodOf } from "./last-good.js";
import { nameFor } from "./name-for.js";
import { daysAfter, publishList } from "./publish-list.js";

export type ListChange =
  /** Without `key`, a new one is made and kept on this host. Rotating also retires the role's other keys. */
  | {
      kind: "issue" | "rotate";
      role: Role;
      key?: PublicKey | undefined;
      name?: string | undefined;
      graceDays?: number | undefined;
    }
  | { kind: "retire"; id: string; graceDays?: number | undefined }
  /** `lastGood` is the text of a signed checkpoint from before the theft. */
  | { kind: "revoke"; id: string; lastGood?: string | undefined }
  | { kind: "renew" };

export interface Ceremony {
  readonly now: Date;
  /** Left out for development keys, whose root is on the host. */
  readonly root?: Signer | undefined;
  /** How long the new list lasts. */
  readonly days?: number | undefined;
}

/** Has the root sign the next key list, and installs it. */
export function changeList(home: string, change: ListChange, { now, root, days }: Ceremony): Promise<InstalledList> {
  return KeyStore.locked(home, async (store) => {
    const current = root ? await store.installed() : await installedOrDevelopment(store, now);
    const signer = root ?? (current && (await developmentRoot(store, current)));
    if (!signer) {
      throw new Refusal("ROOT_NEEDED", "Only the root key can change the key list.", {
        hint: "Run this where the root is kept, with --root-file.",
      });
    }
    // Starting afresh would reuse serials and forget revocations.
    if (current?.root !== formatPublicKey(signer.key)) {
      throw new Refusal("ROOT_MISMATCH", "This data folder has no key list from that root.", {
        hint: "Install the root's latest list first, with `fixbond keys install`.",
      });
    }
    const { list } = current;
    const keys = await changedKeys(store, list, change, now);
    return publishList(store, signer, { ...list, serial: list.serial + 1, keys }, now, days);
  });
}

async function changedKeys(
  store: KeyStore,
  { keys, development }: KeyList,
  change: ListChange,
  now: Date,
): Promise<readonly ListedKey[]> {
  if (change.kind === "renew") return keys;
  if (change.kind === "revoke")
    return withRevoked(keys, change.id, change.lastGood === undefined ? undefined : lastGoodOf(change.lastGood, keys));
  const notAfter = daysAfter(now, change.graceDays ?? (development ? 0 : GRACE_DAYS));
  if (change.kind === "retire") return withRetired(keys, change.id, notAfter);
  const name = nameFor(keys, change);
  // Each witness is another party, so one's new key retires only its own.
  const outgoing = change.kind === "rotate" ? activeKeys(keys, change.role).filter((key) => key.name === name) : [];
  const kept = outgoing.reduce((rest, { id }) => withRetired(rest, id, notAfter), keys);
  const key = change.key ?? (await addNewKey(store, change.role));
  return withKey(kept, key, change.role, development ? EARLIEST : formatTime(now), name);
}
