import type { Database } from "../../store/database.js";
import { Refusal } from "../../verdict/diagnostic.js";
import type { Account } from "../../wire/routes/account-routes.js";
import { accountName, type Role } from "../../wire/scalars.js";
import { decodeCursor, type Page, type PageQuery, toPage } from "../cursor.js";
import { type AccountParts, type Author, LOCAL_OPERATOR, recordChange } from "./record-change.js";
import type {} from "./tables.js";

/** The gate's own actors. */
const RESERVED = ["operator", "service"];

export async function createAccount(
  parts: AccountParts,
  { name, role }: { name: string; role: Role },
  by: Author = LOCAL_OPERATOR,
): Promise<Account> {
  if (!accountName.safeParse(name).success || RESERVED.includes(name)) {
    const hint = `Use up to 64 of a-z, 0-9, dot, dash and _. The service keeps ${RESERVED.join(" and ")} for itself.`;
    throw new Refusal("ACCOUNT_NAME_INVALID", "An account cannot have that name.", { hint, path: "name" });
  }
  const session = by.session ?? null;
  await parts.db.transaction().execute(async (transaction) => {
    const created = await transaction
      .insertInto("accounts")
      .values({ name, role, session, created_at: parts.clock() })
      .onConflict((conflict) => conflict.doNothing())
      .returning("name")
      .executeTakeFirst();
    const change = { action: "account.create", account: name, parameters: { role } } as const;
    if (created) return recordChange(parts, transaction, by, change);
    const first = await transaction.selectFrom("accounts").selectAll().where("name", "=", name).executeTakeFirst();
    if (session !== null && first?.session === session) return;
    throw new Refusal("ACCOUNT_EXISTS", `An account is named ${name} already.`, { hint: "Choose another name." });
  });
  return requireAccount(parts.db, name);
}

export async function findAccount(db: Database, name: string): Promise<Account | undefined> {
  const row = await selectAccounts(db).where("name", "=", name).executeTakeFirst();
  return row && accountOf(row);
}

export async function requireAccount(db: Database, name: string): Promise<Account> {
  const account = await findAccount(db, name);
  if (account) return account;
  throw new Refusal("ACCOUNT_NOT_FOUND", "No account has that name.", { hint: "List the accounts, or create it." });
}

/** By name. */
export async function listAccounts(db: Database, { cursor, limit }: PageQuery): Promise<Page<Account>> {
  const all = selectAccounts(db)
    .orderBy("name")
    .limit(limit + 1);
  const rest = cursor === undefined ? all : all.where("name", ">", decodeCursor(cursor, accountName));
  return toPage(await rest.execute(), limit, ({ name }) => name, accountOf);
}

function selectAccounts(db: Database) {
  return db
    .selectFrom("accounts")
    .leftJoin("gate_accounts", "actor", "name")
    .select(["name", "role", "address", "created_at"]);
}

function accountOf({ created_at, ...rest }: Omit<Account, "createdAt"> & { created_at: Date }): Account {
  return { ...rest, createdAt: created_at.toISOString() };
}
