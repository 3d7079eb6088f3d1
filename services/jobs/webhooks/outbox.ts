import { type Selectable, sql } from "kysely";
import { z } from "zod";
import type { Database, Tables } from "../../store/database.js";
import type { Delivery } from "../../wire/routes/webhook-routes.js";
import { decodeCursor, type Page, type PageQuery, toPage } from "../cursor.js";
import type {} from "./tables.js";

const DAY_MS = 86_400_000;
const KEPT_DAYS = 30;

export type Message = Selectable<Tables["webhook_deliveries"]>;

export interface LeasedWebhook {
  readonly id: string;
  readonly target: Buffer;
}

/** Takes webhooks that have a message due and that nobody is sending to, those that have waited longest first. */
export function leaseWebhooks(
  db: Database,
  { most, leaseMs, now }: { most: number; leaseMs: number; now: Date },
): Promise<LeasedWebhook[]> {
  const free = db
    .selectFrom("webhooks")
    .select("id")
    .where("removed_at", "is", null)
    .where("leased_until", "<=", sql<Date>`now()`)
    .where("id", "in", due(db, now).select("webhook"))
    .orderBy("leased_until")
    .limit(most)
    .forNoKeyUpdate()
    .skipLocked();
  return db
    .updateTable("webhooks")
    .set({ leased_until: sql`now() + ${leaseMs} * interval '1 millisecond'` })
    .where("id", "=", sql<string>`any(array(${free}))`)
    .returning(["id", "target"])
    .execute();
}

export async function endLease(db: Database, webhook: string): Promise<void> {
  await db
    .updateTable("webhooks")
    .set({ leased_until: sql`now()` })
    .where("id", "=", webhook)
    .execute();
}

export function nextMessage(db: Database, webhook: string, now: Date): Promise<Message | undefined> {
  const own = due(db, now).selectAll().where("webhook", "=", webhook);
  return own.orderBy("due_at").orderBy("position").limit(1).executeTakeFirst();
}

/** Newest first. */
export async function listDeliveries(
  db: Database,
  webhook: string,
  { cursor, limit }: PageQuery,
): Promise<Page<Delivery>> {
  const all = db
    .selectFrom("webhook_deliveries")
    .selectAll()
    .where("webhook", "=", webhook)
    .orderBy("position", "desc")
    .limit(limit + 1);
  const rest = cursor === undefined ? all : all.where("position", "<", String(decodeCursor(cursor, z.int())));
  return toPage(await rest.execute(), limit, ({ position }) => Number(position), deliveryOf);
}

export async function pruneOutbox(db: Database, now: Date): Promise<void> {
  const ago = (days: number): Date => new Date(now.getTime() - days * DAY_MS);
  await db.deleteFrom("webhooks").where("removed_at", "<", ago(1)).execute();
  await db.deleteFrom("webhook_deliveries").where("created_at", "<", ago(KEPT_DAYS)).execute();
}

function due(db: Database, now: Date) {
  return db.selectFrom("webhook_deliveries").where("state", "=", "pending").where("due_at", "<=", now);
}

function deliveryOf({ id, event, state, attempts, last_result, created_at }: Message): Delivery {
  return { id, event, state, attempts, lastResult: last_result, createdAt: created_at.toISOString() };
}
