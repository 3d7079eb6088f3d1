import type { IncomingHttpHeaders } from "node:http";
import { Refusal } from "../../verdict/diagnostic.js";
import type { Route } from "../../wire/route.js";

export const KEY_PATTERN = /^[ -~]{1,255}$/;

/** A worker's steps can be repeated as they are, and their answers hold whole tasks. */
export function takesKey({ method, roles, response }: Route): boolean {
  return method !== "GET" && roles !== "public" && roles.some((role) => role !== "worker") && !("media" in response);
}

export function idempotencyKeyOf(headers: IncomingHttpHeaders): string | undefined {
  const key = headers["idempotency-key"];
  if (key === undefined || (typeof key === "string" && KEY_PATTERN.test(key))) return key;
  throw new Refusal("IDEMPOTENCY_KEY_INVALID", "An Idempotency-Key is 1 to 255 printable ASCII characters.", {
    hint: "Use a random UUID.",
  });
}
