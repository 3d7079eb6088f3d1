import type { Transaction } from "../../store/database.js";
import type { Parts } from "../parts.js";

export type AccountParts = Pick<Parts, "db" | "journal" | "clock">;

/** Who changes an account. A Caller is one. */
export interface Author {
  readonly name: string;
  readonly session?: string;
}

/** Whoever can read the data folder. */
export const LOCAL_OPERATOR: Author = { name: "operator" };

interface Change {
  readonly action: "account.create" | "account.prove_wallet" | "token.issue" | "token.revoke";
  readonly account: string;
  readonly parameters: Readonly<Record<string, string | null>>;
}

/** The journal is public, so a change names a token by its id, and never by its label. Call this last. */
export async function recordChange(
  { journal }: Pick<Parts, "journal">,
  transaction: Transaction,
  by: Author,
  { action, account, parameters }: Change,
): Promise<void> {
  await journal.appendIn(transaction, {
    event_type: "account",
    actor_id: by.name,
    action_type: action,
    target_resource: `account:${account}`,
    parameters,
    decision: "allow",
    session_id: by.session ?? null,
  });
}
