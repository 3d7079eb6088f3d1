import { type RawBuilder, sql } from "kysely";
import type { Database } from "../../store/database.js";

declare module "../../store/database.js" {
  interface Tables {
    idempotency_keys: {
      /** A hash of the account and its key. */
      id: string;
      request: string;
      session: string;
      attempt: string;
      /** By the database's clock, which all processes share. */
      leased_until: Date;
      answer: Buffer | null;
      expires_at: Date;
    };
  }
}

export interface Attempt {
  readonly id: string;
  readonly request: string;
  readonly attempt: string;
}

const KEPT_MS = 24 * 3_600_000;
const FORGOTTEN_AT_ONCE = 1000;

const inMs = (milliseconds: number): RawBuilder<Date> => sql`now() + ${milliseconds} * interval '1 millisecond'`;

/** Resolves to the first attempt's session, if the key is new or this request's last attempt is over with no answer. */
export async function leaseKey(
  db: Database,
  attempt: Attempt,
  leaseMs: number,
  now: Date,
): Promise<string | undefined> {
  const lease = { attempt: attempt.attempt, leased_until: inMs(leaseMs) };
  const row = await db
    .insertInto("idempotency_keys")
    .values({ ...attempt, ...lease, session: attempt.attempt, expires_at: new Date(now.getTime() + KEPT_MS) })
    .onConflict((conflict) =>
      conflict
        .column("id")
        .doUpdateSet(lease)
        .where("idempotency_keys.request", "=", attempt.request)
        .where("idempotency_keys.answer", "is", null)
        .where("idempotency_keys.leased_until", "<=", inMs(0)),
    )
    .returning("session")
    .executeTakeFirst();
  return row?.session;
}

export async function renewLease(db: Database, { id, attempt }: Attempt, leaseMs: number): Promise<void> {
  await db
    .updateTable("idempotency_keys")
    .set({ leased_until: inMs(leaseMs) })
    .where((where) => where.and({ id, attempt }))
    .execute();
}

/** With no answer, the same request may be tried again at once. A renewal that is still on its way then misses. */
export async function endAttempt(db: Database, { id, attempt }: Attempt, answer: Buffer | null): Promise<void> {
  await db
    .updateTable("idempotency_keys")
    .set({ answer, attempt: "", leased_until: inMs(0) })
    .where((where) => where.and({ id, attempt }))
    .execute();
}

export function findKey(db: Database, id: string): Promise<{ request: string; answer: Buffer | null } | undefined> {
  return db.selectFrom("idempotency_keys").select(["request", "answer"]).where("id", "=", id).executeTakeFirst();
}

/** Resolves to whether more may be waiting. */
export async function forgetExpiredKeys(db: Database, now: Date): Promise<boolean> {
  const expired = db.selectFrom("idempotency_keys").select("id").where("expires_at", "<=", now);
  const { numDeletedRows } = await db
    .deleteFrom("idempotency_keys")
    .where("id", "in", expired.limit(FORGOTTEN_AT_ONCE))
    .executeTakeFirstOrThrow();
  return numDeletedRows >= FORGOTTEN_AT_ONCE;
}
