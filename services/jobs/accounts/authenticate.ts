import { sql } from "kysely";
import type { Database } from "../../store/database.js";
import { Refusal } from "../../verdict/diagnostic.js";
import type { Caller } from "../caller.js";
import type { Parts } from "../parts.js";
import { sharedLookup } from "../share-lookups.js";
import type {} from "./tables.js";
import { hashToken, TOKEN_PATTERN } from "./token-secret.js";

export type Holder = Omit<Caller, "session">;

type Row = Holder & { readonly expires_at: Date | null; readonly revoked_at: Date | null };

const findToken = sharedLookup(readTokens);

/** The account that holds a token. Nothing is cached, so a revocation counts from the next request, in every process. */
export async function authenticate({ db, clock }: Pick<Parts, "db" | "clock">, token: string): Promise<Holder> {
  const row = TOKEN_PATTERN.test(token) ? await findToken(db, hashToken(token)) : undefined;
  if (!row) {
    const hint = "Send all of it, as `Authorization: Bearer fxb_…`, to the service that issued it.";
    throw new Refusal("TOKEN_INVALID", "This service did not issue that token.", { hint });
  }
  const hint = "Ask the operator for a new one.";
  if (row.revoked_at) throw new Refusal("TOKEN_REVOKED", "The token has been revoked.", { hint });
  if (row.expires_at && row.expires_at <= clock()) {
    throw new Refusal("TOKEN_EXPIRED", `The token expired at ${row.expires_at.toISOString()}.`, { hint });
  }
  return { name: row.name, role: row.role, address: row.address };
}

async function readTokens(db: Database, hashes: string[]): Promise<Map<string, Row>> {
  const rows = await db
    .selectFrom("tokens")
    .innerJoin("accounts", "name", "account")
    .leftJoin("gate_accounts", "actor", "account")
    .select(["hash", "name", "role", "address", "expires_at", "revoked_at"])
    .where("hash", "=", sql<string>`any(${hashes})`)
    .execute();
  return new Map(rows.map((row) => [row.hash, row]));
}
