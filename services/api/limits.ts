import { ARCHIVE_LIMITS } from "../verdict/archive/limits.js";
import { PATCH_LIMITS } from "../verdict/patch/limits.js";
import { MIB } from "../verdict/tree/limits.js";
import type { Route } from "../wire/route.js";

export const DEFAULT_LIMITS = {
  /** For each account, and for each address whose callers have no good token. Each process counts for itself. */
  requestsPerMinute: 6000,
  anonymousRequestsPerMinute: 1200,

  jsonBytes: MIB,
  uploadBytes: ARCHIVE_LIMITS.bytes,
  patchBytes: PATCH_LIMITS.bytes,
  /** All the large bodies that are in memory at once, and likewise the answers. */
  bytesAtOnce: 32 * MIB,
  /** All the archives that wait on disk on their way in, and likewise on their way out. */
  spooledBytesAtOnce: 512 * MIB,
  heavyRequestsAtOnce: 1,
  /** How long a request waits for room, or for its turn. */
  queueMs: 30_000,

  streamsPerCaller: 100,
  streams: 2000,
  heartbeatMs: 15_000,

  /** How long a body may pause, and how long all of a request may take to arrive. */
  silenceMs: 20_000,
  receiveMs: 300_000,
  /** How long a handler may take. It is not stopped, so a retry under its idempotency key gets its answer. */
  answerMs: 110_000,
  /** After this, a retry takes over from an attempt whose process has given no sign of life. */
  leaseMs: 4000,
};

export type Limits = Readonly<typeof DEFAULT_LIMITS>;

export function bodyLimitOf({ body, bodyLimit }: Route, limits: Limits): number {
  if (typeof bodyLimit === "number") return bodyLimit;
  return limits[bodyLimit ?? (body !== undefined && "media" in body ? "uploadBytes" : "jsonBytes")];
}
