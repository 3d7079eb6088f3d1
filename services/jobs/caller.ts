import type { Role } from "../wire/scalars.js";

/** An account whose token has been checked. */
export interface Caller {
  readonly name: string;
  readonly role: Role;
  /** The wallet that it has proved, in lower case. */
  readonly address: string | null;
  /** The request, for the journal. */
  readonly session: string;
}
