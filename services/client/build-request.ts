import type { Route } from "../wire/route.js";
import { ApiError } from "./api-error.js";
import type { Connection } from "./connection.js";

export interface BuiltRequest {
  readonly url: string;
  readonly method: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly body: Uint8Array | string | undefined;
}

type Fields = Readonly<Record<string, unknown>>;

export function buildRequest({ url, token }: Connection, route: Route, input: Fields): BuiltRequest {
  const headers: Record<string, string> = {};
  if (token !== undefined) headers["authorization"] = `Bearer ${token}`;
  if (route.method !== "GET") headers["idempotency-key"] = scalar(input["idempotencyKey"]) ?? randomKey();
  if (typeof input["lastEventId"] === "string") headers["last-event-id"] = input["lastEventId"];
  if (route.body !== undefined) headers["content-type"] = "media" in route.body ? route.body.media : "application/json";
  return {
    url: url + pathOf(route, input) + queryOf(route, input),
    method: route.method,
    headers,
    body: bodyOf(route, input["body"]),
  };
}

function pathOf(route: Route, input: Fields): string {
  return route.path.replace(/:(\w+)/g, (_, name: string) => {
    const value = scalar(input[name]);
    // A URL's parser would take dots as a step up, and so reach another route.
    if (value === undefined || /^\.{0,2}$|\p{Cs}/u.test(value))
      throw invalid(`The call needs a valid "${name}".`, name);
    return encodeURIComponent(value);
  });
}

function queryOf(route: Route, input: Fields): string {
  const query = new URLSearchParams();
  for (const name of Object.keys(route.query?.shape ?? {})) {
    const value = scalar(input[name]);
    if (value !== undefined) query.set(name, value);
  }
  return query.size === 0 ? "" : `?${query.toString()}`;
}

function bodyOf(route: Route, body: unknown): BuiltRequest["body"] {
  if (route.body === undefined) return undefined;
  if (!("media" in route.body)) return JSON.stringify(body ?? {});
  if (typeof body === "string" || body instanceof Uint8Array) return body;
  throw invalid("The call needs a body of bytes or text.", "body");
}

function scalar(value: unknown): string | undefined {
  return typeof value === "string" || typeof value === "number" || typeof value === "boolean"
    ? String(value)
    : undefined;
}

function invalid(message: string, path: string): ApiError {
  return new ApiError("REQUEST_INVALID", message, { status: 0, path });
}

// A page that is not served over TLS has no randomUUID.
function randomKey(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
