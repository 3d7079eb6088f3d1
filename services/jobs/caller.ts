import type { Role } from "../wire/scalars.js";

/** An account whose token has been checked. */
export interface Caller {
  readonly name: string;
  readonly role: Role;
  /** The wallet that it has proved, in lower case. */
  readonly address: string | null;
  /** The request's uuid, for the journal. Every attempt under one idempotency key has the same. */
  readonly session: string;
}
