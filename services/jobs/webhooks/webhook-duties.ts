import { setMaxListeners } from "node:events";
import { describeFault } from "../describe-fault.js";
import type { Duty } from "../duty.js";
import { notify } from "../notifications.js";
import type { Parts } from "../parts.js";
import { WEBHOOK_CHANNEL } from "./announce.js";
import { deliver } from "./deliver.js";
import { leaseWebhooks, pruneOutbox } from "./outbox.js";
import { targetRules, type WebhookOptions } from "./target-rules.js";
import type { WebhookParts } from "./webhooks.js";

const SENT_AT_ONCE = 64;
const TIMEOUT_MS = 15_000;
const LEASE_MARGIN_MS = 5000;

export function webhookDuties(parts: WebhookParts & Pick<Parts, "log">, options: WebhookOptions): Duty[] {
  const { db, clock, log } = parts;
  const { timeoutMs = TIMEOUT_MS } = options;
  const rules = targetRules(options);
  let underWay = 0;

  // A round only starts attempts, one for each target, so it never waits for a slow one.
  async function startAttempts(signal: AbortSignal): Promise<boolean> {
    setMaxListeners(2 * SENT_AT_ONCE, signal);
    const room = { most: SENT_AT_ONCE - underWay, leaseMs: timeoutMs + LEASE_MARGIN_MS, now: clock() };
    for (const webhook of await leaseWebhooks(db, room)) {
      underWay++;
      deliver(parts, webhook, { rules, timeoutMs, signal })
        .finally(() => underWay--)
        .then(() => notify(db, WEBHOOK_CHANNEL))
        .catch((error: unknown) => {
          if (!signal.aborted)
            log.error({ webhook: webhook.id, fault: describeFault(error) }, "A webhook was not sent");
        });
    }
    return false;
  }

  return [
    { name: "send-webhooks", everyMs: 2000, wakeOn: WEBHOOK_CHANNEL, round: startAttempts },
    { name: "prune-webhooks", everyMs: 3_600_000, round: () => pruneOutbox(db, clock()).then(() => false) },
  ];
}
