import { Refusal } from "../../verdict/diagnostic.js";
import { openSecretBox } from "../secret-box.js";
import { endLease, type LeasedWebhook, type Message, nextMessage } from "./outbox.js";
import { postMessage } from "./post-message.js";
import { retryDelay } from "./retry-delay.js";
import { signMessage } from "./sign-message.js";
import { openTarget } from "./stored-target.js";
import { checkTarget, type TargetRules } from "./target-guard.js";
import type { WebhookParts } from "./webhooks.js";

export interface Sending {
  readonly rules: TargetRules;
  readonly timeoutMs: number;
  readonly signal: AbortSignal;
}

/** Makes one attempt at a webhook's next message. If it throws or is aborted, nothing is counted and the lease runs out. */
export async function deliver(parts: WebhookParts, webhook: LeasedWebhook, sending: Sending): Promise<void> {
  const { db, clock } = parts;
  const message = await nextMessage(db, webhook.id, clock());
  if (message) {
    const { url, secret } = openTarget(await openSecretBox(parts), webhook);
    const result = await attempt(url, { headers: signMessage(secret, message, clock()), body: message.body }, sending);
    sending.signal.throwIfAborted();
    await record(parts, message, result);
  }
  await endLease(db, webhook.id);
}

/** An HTTP status, or a code. Nothing that the target wrote is kept. */
async function attempt(
  url: string,
  message: Parameters<typeof postMessage>[1],
  { rules, timeoutMs, signal }: Sending,
): Promise<number | string> {
  const limit = new AbortController();
  const abort = (): void => limit.abort();
  const timer = setTimeout(abort, timeoutMs);
  signal.addEventListener("abort", abort);
  try {
    return await postMessage(await checkTarget(url, rules), message, limit.signal);
  } catch (error) {
    if (error instanceof Refusal) return error.diagnostic.code;
    return limit.signal.aborted ? "TIMED_OUT" : ((error as NodeJS.ErrnoException).code ?? "CONNECTION_FAILED");
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", abort);
  }
}

async function record({ db, clock }: WebhookParts, message: Message, result: number | string): Promise<void> {
  const attempts = message.attempts + 1;
  const delay = retryDelay(attempts, Math.random());
  const delivered = typeof result === "number" && result >= 200 && result < 300;
  await db
    .updateTable("webhook_deliveries")
    .set({
      attempts,
      last_result: typeof result === "number" ? `HTTP ${result}` : result,
      state: delivered ? "delivered" : delay === undefined ? "failed" : "pending",
      due_at: new Date(clock().getTime() + (delay ?? 0)),
    })
    .where("id", "=", message.id)
    .where("state", "=", "pending")
    .execute();
  // The specification's way for a target to say that it wants no more.
  if (result !== 410) return;
  await db.updateTable("webhooks").set({ removed_at: clock() }).where("id", "=", message.webhook).execute();
}
