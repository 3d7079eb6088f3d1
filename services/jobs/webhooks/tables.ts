import type { Generated } from "kysely";
import type {} from "../../store/database.js";
import type { Delivery, WebhookEvent } from "../../wire/routes/webhook-routes.js";
import type {} from "../accounts/tables.js";

declare module "../../store/database.js" {
  interface Tables {
    webhooks: {
      id: string;
      account: string;
      /** The request that made it. */
      session: string;
      events: WebhookEvent[];
      /** Its secret and its URL, which often holds one too, encrypted. */
      target: Buffer;
      created_at: Date;
      /** Until then, by the database's clock, a process is sending to it. */
      leased_until: Generated<Date>;
      /** The row stays for a while, so that removing it cannot fail a transaction that is announcing to it. */
      removed_at: Date | null;
    };
    webhook_deliveries: {
      id: string;
      position: Generated<string>;
      webhook: string;
      event: WebhookEvent;
      body: string;
      state: Generated<Delivery["state"]>;
      attempts: Generated<number>;
      last_result: string | null;
      created_at: Date;
      due_at: Date;
    };
  }
}
