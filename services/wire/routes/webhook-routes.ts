import { z } from "zod";
import { jobEvent } from "../job.js";
import type { Routes } from "../route.js";
import { instant, pageOf, paging, text, uuid } from "../scalars.js";

export const webhookEvent = z.enum(["job.judged", "job.held", "job.settled"]);
const webhook = z.object({ id: uuid, url: z.string(), events: z.array(webhookEvent), createdAt: instant });
const delivery = z.object({
  id: z.string(),
  event: webhookEvent,
  state: z.enum(["pending", "delivered", "failed"]),
  attempts: z.int(),
  lastResult: z.string().nullable(),
  createdAt: instant,
});
export type WebhookEvent = z.infer<typeof webhookEvent>;
export type Webhook = z.infer<typeof webhook>;
export type Delivery = z.infer<typeof delivery>;

/** What a webhook's target is sent. */
export const webhookMessage = z.object({ type: webhookEvent, timestamp: instant, data: jobEvent });

const listeners = ["client", "agent", "reviewer", "operator"] as const;
const hooked = z.object({ webhook: uuid });

export const WEBHOOK_ROUTES = {
  createWebhook: {
    method: "POST",
    path: "/v1/webhooks",
    summary: "Add a webhook. Its secret is shown only once",
    body: z.strictObject({ url: text(2000), events: z.array(webhookEvent).min(1).max(3).optional() }),
    roles: listeners,
    status: 201,
    response: webhook.extend({ secret: z.string() }),
  },
  listWebhooks: {
    method: "GET",
    path: "/v1/webhooks",
    summary: "List your webhooks",
    roles: listeners,
    response: z.object({ items: z.array(webhook) }),
  },
  listDeliveries: {
    method: "GET",
    path: "/v1/webhooks/:webhook/deliveries",
    summary: "List a webhook's deliveries",
    roles: listeners,
    params: hooked,
    query: z.object(paging),
    response: pageOf(delivery),
  },
  deleteWebhook: {
    method: "DELETE",
    path: "/v1/webhooks/:webhook",
    summary: "Remove a webhook",
    roles: listeners,
    params: hooked,
    response: webhook,
  },
} as const satisfies Routes;
