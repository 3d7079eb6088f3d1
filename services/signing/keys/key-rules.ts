export const ROLES = ["local", "service"] as const;
export type Role = (typeof ROLES)[number];

/** How long a key list lasts unless told otherwise. */
export const LIST_DAYS = 365;

/** A host goes on signing with a retired key until the new list reaches it. Those receipts must stay valid. */
export const GRACE_DAYS = 7;
