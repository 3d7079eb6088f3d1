import { keyId, type PublicKey } from "../../../verifier-js/crypto/public-key.js";
import { type ListedKey, MAX_KEYS } from "../../../verifier-js/format/key-list.js";
import { Refusal } from "../../verdict/diagnostic.js";
import type { Role } from "./key-rules.js";

type Keys = readonly ListedKey[];

const MIN_PREFIX = 8;

// No change removes a key or undoes a revocation: every receipt that was ever signed depends on its entry.

export function withKey(keys: Keys, key: PublicKey, role: Role, notBefore: string): Keys {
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
  return [...keys, { id, role, algorithm, publicKey, status: "active", notBefore, notAfter: null }];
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

export function withRevoked(keys: Keys, prefix: string): Keys {
  const key = findKey(keys, prefix);
  return keys.map((listed) => (listed === key ? { ...key, status: "compromised" } : listed));
}

export function activeKeys(keys: Keys, role: Role): Keys {
  return keys.filter((key) => key.role === role && key.status === "active");
}

function findKey(keys: Keys, prefix: string): ListedKey {
  const [key, other] = prefix.length < MIN_PREFIX ? [] : keys.filter(({ id }) => id.startsWith(prefix));
  if (key && !other) return key;
  throw new Refusal("KEY_NOT_FOUND", "That id does not name one key in the list.", {
    hint: `Give at least the first ${MIN_PREFIX} digits of an id that \`fixbond keys list\` shows.`,
  });
}
