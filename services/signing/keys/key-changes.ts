import { keyId, type PublicKey } from "../../../verifier-js/crypto/public-key.js";
import { type LastGood, type ListedKey, MAX_KEYS } from "../../../verifier-js/format/key-list.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { ALGORITHMS, type Role } from "./key-rules.js";

type Keys = readonly ListedKey[];

const MIN_PREFIX = 8;

// No change removes a key or undoes a revocation: every receipt that was ever signed depends on its entry.

export function withKey(keys: Keys, key: PublicKey, role: Role, notBefore: string, name?: string): Keys {
  if (key.algorithm !== ALGORITHMS[role]) {
    throw new Refusal("KEY_ALGORITHM_WRONG", `A ${role} key uses ${ALGORITHMS[role]}, not ${key.algorithm}.`, {
      hint: `Make one with \`fixbond keys new --role ${role}\`.`,
    });
  }
  const id = keyId(key);
  if (keys.some((listed) => listed.id === id)) {
    throw new Refusal("KEY_ALREADY_LISTED", `The key ${id} is already in the list.`, {
      hint: "A key is issued once. Make another with `fixbond keys new`.",
    });
  }
  if (keys.length >= MAX_KEYS) {
    throw new Refusal("KEY_LIST_FULL", `The list has ${MAX_KEYS} keys, which is the most that it can hold.`, {
      hint: "Start a new root with `fixbond keys init`.",
    });
  }
  const { algorithm, publicKey } = key;
  return [
    ...keys,
    { id, role, algorithm, publicKey, status: "active", notBefore, notAfter: null, ...(name && { name }) },
  ];
}

export function withRetired(keys: Keys, prefix: string, notAfter: string): Keys {
  const key = findKey(keys, prefix);
  if (key.status !== "active") {
    throw new Refusal("KEY_NOT_ACTIVE", `The key ${key.id} is already ${key.status}.`, {
      hint: "Only an active key can be retired.",
    });
  }
  return keys.map((listed) => (listed === key ? { ...key, status: "retired", notAfter } : listed));
}

/** Revoking again replaces the last good checkpoint, or drops it: a theft may turn out to be older than was thought. */
export function withRevoked(keys: Keys, prefix: string, lastGood?: LastGood): Keys {
  const key = findKey(keys, prefix);
  if (lastGood && (key.role === "local" || key.role === "witness")) {
    throw new Refusal("CHECKPOINT_UNEXPECTED", `No checkpoint can vouch for what a ${key.role} key signed.`, {
      hint: "Leave out --last-good. It is for service, settlement and journal keys.",
    });
  }
  const revoked = { ...key, status: "compromised" as const };
  delete revoked.lastGood;
  return keys.map((listed) => (listed === key ? { ...revoked, ...(lastGood && { lastGood }) } : listed));
}

export function activeKeys(keys: Keys, role: Role): Keys {
  return keys.filter((key) => key.role === role && key.status === "active");
}

/** The journal's origin, which stays the same from one journal key to the next. */
export function journalOrigin(keys: Keys): string | undefined {
  return keys.findLast((key) => key.role === "journal")?.name;
}

function findKey(keys: Keys, prefix: string): ListedKey {
  const [key, other] = prefix.length < MIN_PREFIX ? [] : keys.filter(({ id }) => id.startsWith(prefix));
  if (key && !other) return key;
  throw new Refusal("KEY_NOT_FOUND", "That id does not name one key in the list.", {
    hint: `Give at least the first ${MIN_PREFIX} digits of an id that \`fixbond keys list\` shows.`,
  });
}
