import { createHash } from "node:crypto";
import type { Database } from "../../store/database.js";
import type { JobEvent } from "../../wire/job.js";
import { webhookEvent, webhookMessage } from "../../wire/routes/webhook-routes.js";
import { notify } from "../notifications.js";
import type {} from "./tables.js";

export const WEBHOOK_CHANNEL = "fixbond_webhooks";
const AT_ONCE = new Date(0);

/** Their wallets. */
export interface JobParties {
  readonly client: string;
  readonly agent: string | null;
  readonly reviewer: string;
}

/** Puts an event in the outbox of the job's parties and the operators. Call it in the event's own transaction. */
export async function announce(transaction: Database, event: JobEvent, parties: JobParties): Promise<void> {
  const type = webhookEvent.safeParse(`job.${event.type}`).data;
  if (type === undefined) return;
  const listeners = await transaction
    .selectFrom("webhooks")
    .innerJoin("accounts", "name", "account")
    .leftJoin("gate_accounts", "actor", "account")
    .select(["id", "events"])
    .where("removed_at", "is", null)
    // Revoking all of an account's tokens cuts it off here too.
    .where("account", "in", transaction.selectFrom("tokens").select("account").where("revoked_at", "is", null))
    .where((where) =>
      where.or([
        where("role", "=", "operator"),
        ...(["client", "agent", "reviewer"] as const).map((role) =>
          where("role", "=", role).and("address", "=", parties[role]),
        ),
      ]),
    )
    .execute();
  const webhooks = listeners.filter(({ events }) => events.includes(type));
  if (webhooks.length === 0) return;
  const body = JSON.stringify(webhookMessage.parse({ type, timestamp: event.at, data: event }));
  const shared = { event: type, body, created_at: new Date(event.at), due_at: AT_ONCE };
  await transaction
    .insertInto("webhook_deliveries")
    .values(webhooks.map(({ id }) => ({ ...shared, id: messageId(id, event), webhook: id })))
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  await notify(transaction, WEBHOOK_CHANNEL);
}

function messageId(webhook: string, { job, id }: JobEvent): string {
  return `msg_${createHash("sha256").update(`${webhook} ${job} ${id}`).digest("hex").slice(0, 32)}`;
}
