import { ApiError } from "./api-error.js";
import type { RetryOptions } from "./with-retries.js";

export interface ClientOptions {
  /** The server's address, with the path under which a proxy serves it, if any. */
  readonly url: string | URL;
  readonly token?: string | undefined;
  readonly fetch?: typeof fetch;
  readonly retry?: Partial<RetryOptions>;
  /** How long one attempt may take, and how long an event stream may be silent. */
  readonly timeoutMs?: number;
}

export interface Connection {
  /** Without a closing slash. */
  readonly url: string;
  readonly token: string | undefined;
  readonly fetch: typeof fetch;
  readonly retry: RetryOptions;
  readonly timeoutMs: number;
}

export function connectionOf(options: ClientOptions): Connection {
  return {
    url: parseUrl(String(options.url)),
    token: parseToken(options.token),
    fetch: options.fetch ?? ((input, init) => fetch(input, init)),
    retry: { retries: 4, firstDelayMs: 250, maxDelayMs: 60_000, ...options.retry },
    timeoutMs: options.timeoutMs ?? 120_000,
  };
}

// Neither message repeats what was given: it may hold a secret.
function parseUrl(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url === undefined || !/^https?:$/.test(url.protocol) || url.username + url.password + url.search + url.hash) {
    throw new ApiError("SERVER_URL_INVALID", "The server's address is not a plain http or https URL.", {
      status: 0,
      hint: "Write it like https://fixbond.example.com, with no login, query or fragment.",
    });
  }
  return url.origin + url.pathname.replace(/\/+$/, "");
}

function parseToken(given: string | undefined): string | undefined {
  const token = given?.trim();
  if (token === undefined || token === "") return undefined;
  if (/^[!-~]{1,1000}$/.test(token)) return token;
  throw new ApiError("TOKEN_MALFORMED", "The token holds a space, or a character that no token has.", {
    status: 0,
    hint: "Give the token alone, as `fixbond token issue` printed it.",
  });
}
