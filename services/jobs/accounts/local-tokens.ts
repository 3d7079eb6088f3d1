import { setTimeout as sleep } from "node:timers/promises";
import { type Isolation, LEAST_ISOLATION } from "../../../verifier-js/format/isolation.js";
import type { Database } from "../../store/database.js";
import { lockUntilEnd } from "../../store/lock-until-end.js";
import { Refusal } from "../../verdict/diagnostic.js";
import type { Role } from "../../wire/scalars.js";
import type { Duty } from "../duty.js";
import { createAccount, findAccount } from "./accounts.js";
import { type AccountParts, LOCAL_OPERATOR } from "./record-change.js";
import { issueToken, revokeToken } from "./tokens.js";

export const FIRST_OPERATOR = "admin";
export const LOCAL_WORKER = "local-worker";

/** A token keeps this as its session until it has been shown, so the next one issued under it revokes it. */
const UNSHOWN = "first-start";
const WORKER_TOKEN_SECONDS = 600;

/** Calls `show`, with a token if no operator has ever been given one. If that fails, the next call tries again. */
export async function offerFirstToken(parts: AccountParts, show: (token?: string) => Promise<void>): Promise<void> {
  let shown: string | undefined;
  const markShown = (db: Database, id: string): Promise<unknown> =>
    db.updateTable("tokens").set({ session: null }).where("id", "=", id).execute();
  const offering = parts.db.transaction().execute(async (holder) => {
    await lockUntilEnd(holder, "first token");
    if (await anyOperatorHasOne(holder)) return;
    await ensureAccount(parts, FIRST_OPERATOR, "operator");
    const by = { ...LOCAL_OPERATOR, session: UNSHOWN };
    const { id, token } = await issueToken(parts, FIRST_OPERATOR, { label: "Shown at the first start" }, by);
    await show(token);
    await markShown(holder, (shown = id));
  });
  await offering.catch(async (error: unknown) => {
    // The service has said that it is ready, so a database that restarts just now must not end it.
    if (shown === undefined) throw error;
    for (let tries = 0; tries < 20 && !(await markShown(parts.db, shown).catch(() => false)); tries++) await sleep(250);
  });
  if (shown === undefined) await show();
}

async function anyOperatorHasOne(db: Database): Promise<boolean> {
  const tokens = db.selectFrom("tokens").innerJoin("accounts", "name", "account").where("role", "=", "operator");
  const given = tokens.select("id").where("tokens.session", "is distinct from", UNSHOWN).limit(1);
  return (await given.executeTakeFirst()) !== undefined;
}

export async function issueOperatorToken(parts: AccountParts): ReturnType<typeof issueToken> {
  await ensureAccount(parts, FIRST_OPERATOR, "operator");
  return issueToken(parts, FIRST_OPERATOR, { label: "Issued on the service's host" });
}

export interface WorkerToken {
  readonly token: string;
  /** Puts off its expiry, so that it outlives a killed service by minutes only. */
  readonly renewal: Duty;
  close(): Promise<unknown>;
}

/** For the workers that the service starts itself. An account is bound to one sandbox, so each has its own. */
export async function issueWorkerToken(parts: AccountParts, sandbox: Isolation): Promise<WorkerToken> {
  const account = sandbox === LEAST_ISOLATION ? LOCAL_WORKER : `${LOCAL_WORKER}-${sandbox}`;
  await ensureAccount(parts, account, "worker");
  const { id, token } = await issueToken(parts, account, { expiresIn: WORKER_TOKEN_SECONDS });
  async function round(): Promise<boolean> {
    const expiry = new Date(parts.clock().getTime() + WORKER_TOKEN_SECONDS * 1000);
    await parts.db.updateTable("tokens").set({ expires_at: expiry }).where("id", "=", id).execute();
    return false;
  }
  const renewal = { name: "renew-worker-token", everyMs: WORKER_TOKEN_SECONDS * 100, round };
  return { token, renewal, close: () => revokeToken(parts, id) };
}

async function ensureAccount(parts: AccountParts, name: string, role: Role): Promise<void> {
  // Under one session, servers that race to create it all succeed.
  const by = { ...LOCAL_OPERATOR, session: "serve" };
  const account = (await findAccount(parts.db, name)) ?? (await createAccount(parts, { name, role }, by));
  if (account.role === role) return;
  throw new Refusal("ACCOUNT_EXISTS", `The service needs ${name} as its ${role}, but it has the role ${account.role}.`);
}
