import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { concatBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import type { z } from "zod";
import { webhookMessage } from "../wire/routes/webhook-routes.js";
import { parseJson } from "./read-answer.js";

export interface Delivery {
  /** As `createWebhook` gave it: `whsec_` and base64. */
  readonly secret: string;
  readonly headers: Headers | Readonly<Record<string, string | readonly string[] | undefined>>;
  /** The request's body as it came. Parsed and written again, it no longer matches its signature. */
  readonly body: Uint8Array | string;
  readonly now?: Date;
  /** How far the delivery's time may be from `now`. Five minutes unless given. */
  readonly toleranceSeconds?: number;
}

/** `id` stays the same when a delivery is repeated. */
export type WebhookMessage = z.infer<typeof webhookMessage> & { readonly id: string };

export class WebhookError extends Error {
  override readonly name = "WebhookError";
  constructor(
    readonly code: "SECRET_INVALID" | "HEADERS_MISSING" | "SIGNATURE_INVALID" | "TIMESTAMP_STALE" | "BODY_INVALID",
    message: string,
  ) {
    super(message);
  }
}

/** Checks a delivery as the Standard Webhooks specification says, and returns its message. Throws a WebhookError. */
export function verifyWebhook({
  secret,
  headers,
  body,
  now = new Date(),
  toleranceSeconds = 300,
}: Delivery): WebhookMessage {
  const key = /^whsec_/.test(secret.trim()) ? fromBase64(secret.trim().slice("whsec_".length)) : undefined;
  if (!key?.length) throw new WebhookError("SECRET_INVALID", "The secret is not whsec_ followed by base64.");
  if (typeof body !== "string" && !(body instanceof Uint8Array)) {
    throw new WebhookError("BODY_INVALID", "The body must be the request's raw bytes or text, not parsed JSON.");
  }
  const [id, time, signatures] = ["id", "timestamp", "signature"].map((name) => header(headers, `webhook-${name}`));
  if (!id || !time || !signatures) {
    throw new WebhookError("HEADERS_MISSING", "The request lacks webhook-id, webhook-timestamp or webhook-signature.");
  }
  const bytes = typeof body === "string" ? utf8ToBytes(body) : body;
  const expected = hmac(sha256, key, concatBytes(utf8ToBytes(`${id}.${time}.`), bytes));
  const matches = (given: string): boolean => given.startsWith("v1,") && same(fromBase64(given.slice(3)), expected);
  if (!signatures.split(" ").some(matches)) {
    throw new WebhookError("SIGNATURE_INVALID", "No signature matches this secret and body.");
  }
  // Written so that a time which is no number fails too.
  if (!(Math.abs(now.getTime() / 1000 - Number(time)) <= toleranceSeconds)) {
    throw new WebhookError("TIMESTAMP_STALE", "The delivery's time is too far from now: a replay, or a wrong clock.");
  }
  const message = parseJson(webhookMessage, new TextDecoder().decode(bytes));
  if (message === undefined) throw new WebhookError("BODY_INVALID", "The body is signed, but is not a job's event.");
  return { id, ...message };
}

function header(headers: Delivery["headers"], name: string): string | undefined {
  const found =
    headers instanceof Headers
      ? headers.get(name)
      : Object.entries(headers).find(([key]) => key.toLowerCase() === name)?.[1];
  return typeof found === "string" ? found : found?.join(" ");
}

function fromBase64(text: string): Uint8Array | undefined {
  try {
    return Uint8Array.from(atob(text), (char) => char.charCodeAt(0));
  } catch {
    return undefined;
  }
}

/** It takes as long wherever the two differ. */
function same(given: Uint8Array | undefined, expected: Uint8Array): boolean {
  return (
    given?.length === expected.length && expected.reduce((sum, byte, at) => sum | (byte ^ (given[at] ?? 0)), 0) === 0
  );
}
