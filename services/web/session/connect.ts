import "./without-eval.js";
import { type Client, createClient } from "../../client/index.js";
import { SERVICE_URL } from "../frame/paths.js";

/** A client for the service that served this page. It retries little, since a reader is waiting. */
export function connect(token?: string): Client {
  return createClient({ url: SERVICE_URL, token, retry: { retries: 2 } });
}

export function hasCode(error: unknown, code: string): boolean {
  return (Object(error) as { code?: unknown }).code === code;
}
