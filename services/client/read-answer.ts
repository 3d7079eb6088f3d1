import type { z } from "zod";
import type { Route } from "../wire/route.js";
import { problem } from "../wire/scalars.js";
import { ApiError } from "./api-error.js";

/** The route's answer, checked against its schema. */
export function readAnswer(route: Route, response: Response, bytes: Uint8Array): unknown {
  if ("media" in route.response) {
    if (response.ok && mediaOf(response) === route.response.media) return bytes;
    throw failureOf(response, bytes);
  }
  // The readiness check gives its usual answer with a 503.
  const answer = response.ok || response.status === 503 ? parseJson(route.response, decode(bytes)) : undefined;
  if (answer === undefined) throw failureOf(response, bytes);
  return answer;
}

export function failureOf(response: Response, bytes: Uint8Array): ApiError {
  const { status, headers } = response;
  if (response.type === "opaqueredirect" || (status >= 300 && status < 400)) {
    const message = `The server redirects to ${headers.get("location") ?? "another address"}, which is not followed.`;
    return new ApiError("SERVER_REDIRECTED", message, { status, hint: "Give the server's final address." });
  }
  const retryAfterMs = retryAfter(headers.get("retry-after"));
  const said = response.ok ? undefined : parseJson(problem, decode(bytes));
  if (said !== undefined) {
    return new ApiError(said.code, said.detail, { status, hint: said.hint, path: said.path, retryAfterMs });
  }
  const what = mediaOf(response) === "text/html" ? "a web page" : "something";
  return new ApiError("RESPONSE_UNEXPECTED", `The server answered ${status} with ${what} that is not fixbond's API.`, {
    status,
    hint: "Check the address. A proxy or a login page may be in the way, or the server may be another version.",
    retryAfterMs,
  });
}

export function mediaOf(response: Response): string {
  return (response.headers.get("content-type") ?? "").replace(/;.*/, "").trim().toLowerCase();
}

export function parseJson<Schema extends z.ZodType>(schema: Schema, text: string): z.output<Schema> | undefined {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

function decode(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes);
}

function retryAfter(header: string | null): number | undefined {
  if (header === null) return undefined;
  const wait = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}
