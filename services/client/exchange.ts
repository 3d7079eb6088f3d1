import { ApiError } from "./api-error.js";
import type { BuiltRequest } from "./build-request.js";
import type { Connection } from "./connection.js";

/** One attempt at a request, under a time limit. */
export interface Exchange {
  readonly send: () => Promise<Response>;
  /** Awaits a read of the answer, and names the cause if the connection fails. */
  readonly read: <Result>(reading: Promise<Result>) => Promise<Result>;
  /** Starts the time limit afresh. */
  readonly extend: () => void;
  readonly close: () => void;
}

export function openExchange(connection: Connection, request: BuiltRequest, signal: AbortSignal | undefined): Exchange {
  signal?.throwIfAborted();
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  signal?.addEventListener("abort", abort);
  let timer = setTimeout(abort, connection.timeoutMs);

  async function read<Result>(reading: Promise<Result>): Promise<Result> {
    try {
      return await reading;
    } catch (cause) {
      signal?.throwIfAborted();
      throw controller.signal.aborted ? timedOut(connection) : unreachable(connection, cause);
    }
  }

  const { url, method, headers } = request;
  const body = request.body as RequestInit["body"];
  return {
    // A redirect is never followed: the token, or a task's hidden tests, would go wherever it points.
    send: () => read(connection.fetch(url, { method, headers, body, redirect: "manual", signal: controller.signal })),
    read,
    extend() {
      clearTimeout(timer);
      timer = setTimeout(abort, connection.timeoutMs);
    },
    close() {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
      abort();
    },
  };
}

function timedOut({ url, timeoutMs }: Connection): ApiError {
  return new ApiError("SERVER_TIMED_OUT", `${url} did not answer within ${timeoutMs / 1000} s.`, { status: 0 });
}

function unreachable({ url }: Connection, cause: unknown): ApiError {
  const root = cause instanceof Error && cause.cause instanceof Error ? cause.cause : cause;
  const why =
    root instanceof Error ? ` (${"code" in root && typeof root.code === "string" ? root.code : root.message})` : "";
  const hint = "Check the address, and that `fixbond serve` runs there.";
  return new ApiError("SERVER_UNREACHABLE", `Cannot reach ${url}${why}.`, { status: 0, hint }, { cause });
}
