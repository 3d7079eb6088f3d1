import { randomUUID } from "node:crypto";
import type { Selectable } from "kysely";
import type { Database, Tables } from "../../store/database.js";
import { lockUntilEnd } from "../../store/lock-until-end.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { type Webhook, type WebhookEvent, webhookEvent } from "../../wire/routes/webhook-routes.js";
import type { Caller } from "../caller.js";
import type { Parts } from "../parts.js";
import { openSecretBox, type SecretBox } from "../secret-box.js";
import { newWebhookSecret } from "./sign-message.js";
import { openTarget, sealTarget } from "./stored-target.js";
import type {} from "./tables.js";
import { checkTarget, type TargetRules } from "./target-guard.js";

export const WEBHOOKS_PER_ACCOUNT = 5;

export type WebhookParts = Pick<Parts, "db" | "home" | "clock">;
type Row = Selectable<Tables["webhooks"]>;

export async function createWebhook(
  { db, home, clock }: WebhookParts,
  { name: account, session }: Caller,
  wanted: { url: string; events?: readonly WebhookEvent[] | undefined },
  rules: TargetRules,
): Promise<Webhook & { secret: string }> {
  const { url } = await checkTarget(wanted.url, rules);
  const [id, box] = [randomUUID(), await openSecretBox({ db, home })];
  const target = sealTarget(box, id, { url: url.href, secret: newWebhookSecret() });
  const events = webhookEvent.options.filter((event) => wanted.events?.includes(event) ?? true);
  const row = await db.transaction().execute(async (transaction) => {
    await lockUntilEnd(transaction, `webhooks of ${account}`);
    const own = await webhooksOf(transaction, account).execute();
    const first = own.find((webhook) => webhook.session === session);
    if (first) return first;
    if (own.length >= WEBHOOKS_PER_ACCOUNT) {
      const message = `An account may have ${WEBHOOKS_PER_ACCOUNT} webhooks.`;
      throw new Refusal("TOO_MANY_WEBHOOKS", message, { hint: "Remove one first." });
    }
    const values = { id, account, session, events, target, created_at: clock() };
    return transaction.insertInto("webhooks").values(values).returningAll().executeTakeFirstOrThrow();
  });
  return { ...webhookOf(box, row), secret: openTarget(box, row).secret };
}

export async function listWebhooks({ db, home }: WebhookParts, { name }: Caller): Promise<Webhook[]> {
  const box = await openSecretBox({ db, home });
  const rows = await webhooksOf(db, name).orderBy("created_at").orderBy("id").execute();
  return rows.map((row) => webhookOf(box, row));
}

export async function deleteWebhook({ db, home, clock }: WebhookParts, caller: Caller, id: string): Promise<Webhook> {
  const webhook = webhookOf(await openSecretBox({ db, home }), await requireWebhook(db, caller, id));
  await db.updateTable("webhooks").set({ removed_at: clock() }).where("id", "=", id).execute();
  return webhook;
}

export async function requireWebhook(db: Database, { name }: Caller, id: string): Promise<Row> {
  const row = await webhooksOf(db, name).where("id", "=", id).executeTakeFirst();
  if (row) return row;
  throw new Refusal("WEBHOOK_NOT_FOUND", "You have no such webhook.", { hint: "List your webhooks for their ids." });
}

function webhooksOf(db: Database, account: string) {
  return db.selectFrom("webhooks").selectAll().where("account", "=", account).where("removed_at", "is", null);
}

function webhookOf(box: SecretBox, row: Row): Webhook {
  const { url } = openTarget(box, row);
  return { id: row.id, url, events: row.events, createdAt: row.created_at.toISOString() };
}
