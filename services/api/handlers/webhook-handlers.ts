import { listDeliveries } from "../../jobs/webhooks/outbox.js";
import { targetRules, type WebhookOptions } from "../../jobs/webhooks/target-rules.js";
import {
  createWebhook,
  deleteWebhook,
  listWebhooks,
  requireWebhook,
  type WebhookParts,
} from "../../jobs/webhooks/webhooks.js";
import type { WEBHOOK_ROUTES } from "../../wire/routes/webhook-routes.js";
import type { Handlers } from "../handlers.js";

export function webhookHandlers(parts: WebhookParts, options: WebhookOptions): Handlers<typeof WEBHOOK_ROUTES> {
  return {
    createWebhook: ({ caller, body }) => createWebhook(parts, caller, body, targetRules(options)),
    listWebhooks: async ({ caller }) => ({ items: await listWebhooks(parts, caller) }),
    async listDeliveries({ caller, params, query }) {
      const { id } = await requireWebhook(parts.db, caller, params.webhook);
      return listDeliveries(parts.db, id, query);
    },
    deleteWebhook: ({ caller, params }) => deleteWebhook(parts, caller, params.webhook),
  };
}
