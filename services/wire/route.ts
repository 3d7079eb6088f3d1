import type { z } from "zod";
import type { Role } from "./scalars.js";

/** A body that is not JSON, by its media type. */
export interface Bytes {
  readonly media: string;
}

/** One route, as the server, its OpenAPI document and the client all know it. */
export interface Route {
  readonly method: "GET" | "POST" | "DELETE";
  /** With `:name` for each of `params`. */
  readonly path: string;
  readonly summary: string;
  /** Whose tokens may call it. What they then see depends on the account. A public route takes any token, or none. */
  readonly roles: "public" | readonly Role[];
  readonly params?: z.ZodObject;
  readonly query?: z.ZodObject;
  readonly body?: z.ZodType | Bytes;
  /** The largest body, in bytes or as one of the server's limits. Unless given, `jsonBytes`, or `uploadBytes` for Bytes. */
  readonly bodyLimit?: number | "patchBytes";
  /** Its handler holds a whole task in memory, so such requests take turns, and their bodies wait on disk. */
  readonly heavy?: true;
  /** 200 unless given. */
  readonly status?: 201 | 202;
  readonly response: z.ZodType | Bytes;
}

export type Routes = Readonly<Record<string, Route>>;

export function isEventStream({ response }: Route): boolean {
  return "media" in response && response.media === "text/event-stream";
}
