import { WEBHOOK_ROUTES } from "../../../wire/routes/webhook-routes.js";
import { Refusal } from "../../../verdict/diagnostic.js";
import type { Report } from "../../escrow/report.js";
import { rows } from "../../escrow/words/quantities.js";
import { listing, type ListOptions } from "../listing.js";
import type { Server } from "../open-server.js";

export async function add({ client }: Server, url: string, { event }: { event?: string[] }): Promise<Report> {
  const events = WEBHOOK_ROUTES.createWebhook.body.shape.events.safeParse(event && [...new Set(event)]);
  if (!events.success) throw new Refusal("USAGE", "--event takes job.judged, job.held or job.settled.");
  const hook = await client.createWebhook({ body: { url, events: events.data } });
  const lines = [
    ...rows({ Webhook: hook.id, Events: hook.events.join(", "), Secret: hook.secret }),
    "The secret is not shown again. `verifyWebhook` in fixbond/client checks each delivery with it.",
  ];
  return { lines, json: hook };
}

export function list({ client }: Server): Promise<Report> {
  return listing(
    async () => ({ ...(await client.listWebhooks()), next: null }),
    { limit: Infinity },
    {
      columns: { ID: ({ id }) => id, EVENTS: ({ events }) => events.join(","), URL: ({ url }) => url },
      empty: "You have no webhooks. `fixbond webhook add` adds one.",
    },
  );
}

export function deliveries({ client }: Server, webhook: string, options: ListOptions): Promise<Report> {
  return listing((page) => client.listDeliveries({ ...page, webhook }), options, {
    columns: {
      TIME: ({ createdAt }) => createdAt,
      EVENT: ({ event }) => event,
      STATE: ({ state }) => state,
      ATTEMPTS: ({ attempts }) => attempts,
      RESULT: ({ lastResult }) => lastResult,
    },
    empty: "Nothing has been sent to it yet.",
  });
}

export async function remove({ client }: Server, webhook: string): Promise<Report> {
  return { lines: [`Removed the webhook ${webhook}.`], json: await client.deleteWebhook({ webhook }) };
}
