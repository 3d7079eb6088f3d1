import { randomBytes } from "node:crypto";
import type { Selectable } from "kysely";
import { z } from "zod";
import type { Database, Tables } from "../../store/database.js";
import { Refusal } from "../../verdict/diagnostic.js";
import type { Token } from "../../wire/routes/account-routes.js";
import { decodeCursor, type Page, type PageQuery, toPage } from "../cursor.js";
import { requireAccount } from "./accounts.js";
import { type AccountParts, type Author, LOCAL_OPERATOR, recordChange } from "./record-change.js";
import { hashToken, newTokenSecret } from "./token-secret.js";

export interface TokenOptions {
  readonly label?: string | undefined;
  /** In seconds. Without it, the token lasts until it is revoked. */
  readonly expiresIn?: number | undefined;
}

/** Only the token's hash is kept. */
export async function issueToken(
  parts: AccountParts,
  account: string,
  { label, expiresIn }: TokenOptions = {},
  by: Author = LOCAL_OPERATOR,
): Promise<Token & { token: string }> {
  await requireAccount(parts.db, account);
  const token = newTokenSecret();
  const now = parts.clock();
  const row = {
    id: randomBytes(8).toString("hex"),
    account,
    hash: hashToken(token),
    label: label ?? null,
    session: by.session ?? null,
    created_at: now,
    expires_at: expiresIn === undefined ? null : new Date(now.getTime() + expiresIn * 1000),
    revoked_at: null,
  };
  const issued = { ...tokenOf(row), token };
  await parts.db.transaction().execute(async (transaction) => {
    // An attempt that crashed before it answered left a token that nobody has.
    const unseen = await transaction
      .updateTable("tokens")
      .set({ revoked_at: now })
      .where((where) => where.and({ account, revoked_at: null }))
      .where("session", "=", row.session)
      .returning("id")
      .executeTakeFirst();
    await transaction.insertInto("tokens").values(row).execute();
    const parameters = { token: issued.id, expiresAt: issued.expiresAt, replaces: unseen?.id ?? null };
    await recordChange(parts, transaction, by, { action: "token.issue", account, parameters });
  });
  return issued;
}

/** By its id. A second call changes nothing. */
export function revokeToken(parts: AccountParts, id: string, by: Author = LOCAL_OPERATOR): Promise<Token> {
  return parts.db.transaction().execute(async (transaction) => {
    const row = await transaction.selectFrom("tokens").selectAll().where("id", "=", id).forUpdate().executeTakeFirst();
    if (!row) {
      throw new Refusal("TOKEN_NOT_FOUND", "No token has that id.", {
        hint: "List the account's tokens for their ids.",
      });
    }
    if (row.revoked_at) return tokenOf(row);
    const revoked = { revoked_at: parts.clock() };
    await transaction.updateTable("tokens").set(revoked).where("id", "=", id).execute();
    const parameters = { token: id };
    await recordChange(parts, transaction, by, { action: "token.revoke", account: row.account, parameters });
    return tokenOf({ ...row, ...revoked });
  });
}

/** Newest first. */
export async function listTokens(db: Database, account: string, { cursor, limit }: PageQuery): Promise<Page<Token>> {
  await requireAccount(db, account);
  const all = db
    .selectFrom("tokens")
    .selectAll()
    .where("account", "=", account)
    .orderBy("position", "desc")
    .limit(limit + 1);
  const rest = cursor === undefined ? all : all.where("position", "<", String(decodeCursor(cursor, z.int())));
  return toPage(await rest.execute(), limit, ({ position }) => Number(position), tokenOf);
}

function tokenOf(row: Omit<Selectable<Tables["tokens"]>, "position">): Token {
  return {
    id: row.id,
    account: row.account,
    label: row.label,
    createdAt: row.created_at.toISOString(),
    expiresAt: row.expires_at?.toISOString() ?? null,
    revokedAt: row.revoked_at?.toISOString() ?? null,
  };
}
