import { type BackendFactory, createPostgresBackend, createRedisBackend, type IQueueBackend } from "bullmq";
import { Redis } from "ioredis";
import { HostError } from "../../../sandbox/host-error.js";
import { type Isolation, LEAST_ISOLATION } from "../../../verifier-js/format/isolation.js";
import { checkRedisUrl } from "./redis-url.js";

/** Where the queue is: on Redis if that is given, and else in the database. */
export type QueueSettings =
  | { readonly databaseUrl: string; readonly redisUrl?: string | undefined }
  | { readonly databaseUrl?: undefined; readonly redisUrl: string };

export const QUEUE_NAME = "fixbond";
export const QUEUE_SCHEMA = "bullmq";

/** Each demand has a queue of its own, so that a worker never takes a message that is for a stronger one. */
export const queueName = (demand: Isolation): string =>
  demand === LEAST_ISOLATION ? QUEUE_NAME : `${QUEUE_NAME}-${demand}`;

/** All that differs between BullMQ's two back ends. */
export interface BackEnd {
  readonly connection: object;
  readonly factory: BackendFactory<IQueueBackend, object>;
  /** Call it after closing the Queue or Worker. */
  close(): void;
}

/** Throws unless Redis answers now. Later outages are waited out. */
export async function openBackEnd(settings: QueueSettings, side: "producer" | "consumer"): Promise<BackEnd> {
  if (!settings.redisUrl) {
    const connection = {
      connectionString: settings.databaseUrl,
      schema: QUEUE_SCHEMA,
      migrate: side === "producer",
      max: 2,
      connectionTimeoutMillis: 10_000,
    };
    return { connection, factory: createPostgresBackend as BackEnd["factory"], close: () => undefined };
  }
  const redis = new Redis(checkRedisUrl(settings.redisUrl), {
    lazyConnect: true,
    retryStrategy: (tries) => Math.min(tries * 100, 1000),
    // A producer fails at once and offers again later. BullMQ requires that a consumer's commands wait.
    ...(side === "producer" ? { enableOfflineQueue: false, commandTimeout: 10_000 } : { maxRetriesPerRequest: null }),
  });
  let failure: Error | undefined;
  redis.on("error", (error: Error) => (failure = error));
  try {
    await redis.connect();
  } catch (error) {
    redis.disconnect();
    // The error itself is left out: one from AUTH carries the password.
    const { message, code } = (failure ?? error) as NodeJS.ErrnoException;
    const hint = "Check that Redis runs, and the host, port and password in REDIS_URL.";
    throw new HostError("REDIS_UNREACHABLE", `Cannot connect to Redis: ${message || code}`, hint);
  }
  return { connection: redis, factory: createRedisBackend, close: () => redis.disconnect() };
}
