import { randomUUID } from "node:crypto";
import { type RawBuilder, sql } from "kysely";
import { type Isolation, LEAST_ISOLATION, meetsIsolation } from "../../../verifier-js/format/isolation.js";
import type { Database } from "../../store/database.js";
import type { Lease } from "../../wire/work.js";
import { notify } from "../notifications.js";
import { frontOfQueue } from "./front-of-queue.js";
import { WORK_CHANNEL } from "./request-work.js";
import { afterSetback, type Setback } from "./retries.js";
import type { Work } from "./work.js";

export interface LeaseSettings {
  /** How long a worker may be silent before its work goes to another. Pauses between attempts scale with it. */
  readonly leaseSeconds: number;
}

export const DEFAULT_LEASES: LeaseSettings = { leaseSeconds: 30 };

/** A lease, with the account that holds it. */
export interface Held extends Lease {
  readonly worker: string;
}

export const inSeconds = (seconds: number): RawBuilder<Date> => sql`now() + make_interval(secs => ${seconds})`;

/**
 * Leases the work that the queue offered, if it is at the front: a forged message can neither invent work nor let it
 * jump ahead. Without an offer it picks work that the queue has failed to deliver for the length of a lease.
 * Work that demands more than the worker's sandbox is left untouched, and so is a challenge while other work waits.
 */
export async function takeLease(
  db: Database,
  worker: string,
  offered: Work | undefined,
  { leaseSeconds }: LeaseSettings,
  sandbox: Isolation = LEAST_ISOLATION,
): Promise<Lease | undefined> {
  const front = (await frontOfQueue(db))
    .filter(({ isolation }) => meetsIsolation(sandbox, isolation))
    .sort((a, b) => b.waitedSeconds - a.waitedSeconds);
  const paying = front.filter(({ kind }) => kind !== "challenge");
  const found = (paying.length > 0 ? paying : front).find(({ kind, id, waitedSeconds }) =>
    offered ? kind === offered.kind && id === offered.id : waitedSeconds >= leaseSeconds,
  );
  if (!found) return undefined;
  const lease = { work: { kind: found.kind, id: found.id }, lease: randomUUID() };
  const { numUpdatedRows } = await db
    .updateTable("work")
    .set({ state: "leased", lease: lease.lease, worker, due_at: inSeconds(leaseSeconds) })
    .where((row) => row.and({ ...lease.work, state: "waiting" }))
    .where("due_at", "<=", sql<Date>`now()`)
    .executeTakeFirstOrThrow();
  if (numUpdatedRows === 0n) return undefined;
  await notify(db, WORK_CHANNEL);
  return lease;
}

/** Extends the lease, or restores it if it lapsed and nobody has taken the work since. */
export async function renewLease(
  db: Database,
  { work, lease, worker }: Held,
  { leaseSeconds }: LeaseSettings,
): Promise<"held" | "lost" | "unwanted"> {
  const { numUpdatedRows } = await db
    .updateTable("work")
    .set({ state: "leased", due_at: inSeconds(leaseSeconds) })
    .where((row) => row.and({ ...work, lease, worker }))
    .where("state", "!=", "spent")
    .executeTakeFirstOrThrow();
  if (numUpdatedRows > 0n) return "held";
  const wanted = db.selectFrom("work").select("id");
  return (await wanted.where((row) => row.and({ ...work })).executeTakeFirst()) ? "lost" : "unwanted";
}

export async function countAttempt(db: Database, { work }: Lease): Promise<void> {
  await db
    .updateTable("work")
    .set((row) => ({ attempts: row("attempts", "+", 1) }))
    .where((row) => row.and({ ...work }))
    .execute();
}

/** Ends a lease that brought no result. It does nothing if the lease has ended already, so it may be repeated. */
export async function endLease(db: Database, held: Held, setback: Setback, settings: LeaseSettings): Promise<boolean> {
  const { work, lease, worker } = held;
  return db.transaction().execute(async (trx) => {
    const counts = await trx
      .selectFrom("work")
      .select(["attempts", "faults", "setbacks"])
      .where((row) => row.and({ ...work, lease, worker }))
      .$if(setback === "lapsed", (query) => query.where("state", "=", "leased").where("due_at", "<=", inSeconds(0)))
      .forUpdate()
      .executeTakeFirst();
    if (!counts) return false;
    const { pauseSeconds, ...next } = afterSetback(counts, setback, settings.leaseSeconds);
    await trx
      .updateTable("work")
      // A worker that was only cut off keeps its lease's id, so that it can come back.
      .set({ ...next, due_at: inSeconds(pauseSeconds), lease: setback === "lapsed" ? lease : null })
      .where((row) => row.and({ ...work }))
      .execute();
    await notify(trx, WORK_CHANNEL);
    return true;
  });
}

export async function lapsedLeases(db: Database): Promise<Held[]> {
  const rows = await db
    .selectFrom("work")
    .select(["kind", "id", "lease", "worker"])
    .where("state", "=", "leased")
    .where("due_at", "<=", inSeconds(0))
    .execute();
  return rows.flatMap(({ kind, id, lease, worker }) => (lease && worker ? { work: { kind, id }, lease, worker } : []));
}
