import { ApiError } from "./api-error.js";

export interface RetryOptions {
  /** How many times a call is repeated after its first attempt. */
  readonly retries: number;
  /** It doubles with each retry. */
  readonly firstDelayMs: number;
  /** The longest wait. If the server's Retry-After asks for more, the call fails at once. */
  readonly maxDelayMs: number;
}

// 502 and 504 are a proxy's words for a lost connection.
const PASSING_STATUSES = [429, 502, 503, 504];
const LOST_CONNECTION = ["SERVER_UNREACHABLE", "SERVER_TIMED_OUT"];

/** How long to wait after `failures` earlier failures and this one. Undefined if the call is not to be repeated. */
export function retryDelay(error: unknown, failures: number, options: RetryOptions): number | undefined {
  if (!(error instanceof ApiError) || failures >= options.retries) return undefined;
  const asked = error.retryAfterMs;
  // A conflict with a Retry-After is this very call's earlier attempt, still at work.
  const passing = PASSING_STATUSES.includes(error.status) || (error.status === 409 && asked !== undefined);
  if (!passing && !LOST_CONNECTION.includes(error.code)) return undefined;
  if (asked !== undefined && asked > options.maxDelayMs) return undefined;
  const backOff = Math.min(options.maxDelayMs, options.firstDelayMs * 2 ** failures);
  return Math.max(asked ?? 0, backOff * (0.5 + Math.random() / 2));
}

export async function withRetries<Result>(
  options: RetryOptions,
  signal: AbortSignal | undefined,
  attempt: () => Promise<Result>,
): Promise<Result> {
  for (let failures = 0; ; failures++) {
    try {
      return await attempt();
    } catch (error) {
      const delay = retryDelay(error, failures, options);
      if (delay === undefined) throw error;
      await pause(delay, signal);
    }
  }
}

export async function pause(milliseconds: number, signal: AbortSignal | undefined): Promise<void> {
  signal?.throwIfAborted();
  await new Promise<void>((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", end);
      resolve();
    };
    const timer = setTimeout(end, milliseconds);
    signal?.addEventListener("abort", end);
  });
  signal?.throwIfAborted();
}
