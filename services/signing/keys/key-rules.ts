/** Each role in the root's list, with the algorithm of its keys. */
export const ALGORITHMS = {
  local: "ed25519",
  service: "ed25519",
  settlement: "secp256k1",
  journal: "ed25519",
  witness: "ed25519",
} as const;

export type Role = keyof typeof ALGORITHMS;
export const ROLES = Object.keys(ALGORITHMS) as readonly Role[];

/** How long a key list lasts unless told otherwise. */
export const LIST_DAYS = 365;

/** A host goes on signing with a retired key until the new list reaches it. Those receipts must stay valid. */
export const GRACE_DAYS = 7;
