import { BaseError, HttpRequestError, http, RpcRequestError, TimeoutError } from "viem";
import { HostError } from "../../../sandbox/host-error.js";
import { Refusal } from "../../verdict/diagnostic.js";

/** One JSON-RPC request, tried once. It fails with `RpcRefusal`, or with CHAIN_UNREACHABLE when nothing answered. */
export type Rpc = (method: string, params?: unknown) => Promise<unknown>;

/** The node answered with an error. */
export class RpcRefusal extends Error {
  override readonly name = "RpcRefusal";

  constructor(
    readonly code: number,
    message: string,
    /** What a reverted call returned. */
    readonly data?: `0x${string}`,
  ) {
    super(message);
  }
}

export function unreachable(why: string): HostError {
  const hint = "Check the RPC URL and the network, then try again. A repeat with the same key sends nothing twice.";
  return new HostError("CHAIN_UNREACHABLE", `The chain's RPC endpoint does not answer: ${why}.`, hint);
}

export function isUnreachable(error: unknown): error is HostError {
  return error instanceof HostError && error.code === "CHAIN_UNREACHABLE";
}

const THROTTLED = /rate.?limit|too many requests|request rate|per second/i;
const GATEWAY_FAILURES = new Set<number | undefined>([429, 502, 503, 504]);

/** The URL may hold an API key, and viem's errors quote the URL: so none of them leaves here, not even as a cause. */
export function httpRpc(url: string, timeoutMs = 30_000): Rpc {
  const secrets = secretsOf(parseUrl(url));
  const scrub = (text: string): string => secrets.reduce((rest, secret) => rest.replaceAll(secret, "[hidden]"), text);
  const { request } = http(url.trim(), { retryCount: 0, timeout: timeoutMs })({}) as {
    request: (call: { method: string; params: unknown }) => Promise<unknown>;
  };
  return async (method, params = []) => {
    try {
      return await request({ method, params });
    } catch (error) {
      throw translate(error, scrub);
    }
  };
}

function translate(error: unknown, scrub: (text: string) => string): Error {
  const answer = error instanceof BaseError ? error.walk((cause) => cause instanceof RpcRequestError) : null;
  if (answer instanceof RpcRequestError) {
    // Gateways wrap their own failures in a JSON-RPC error, which is no answer from a node.
    if (GATEWAY_FAILURES.has(answer.status)) return unreachable(`HTTP ${answer.status}`);
    const message = scrub(String(answer.details)).slice(0, 300);
    if (answer.code === 429 || THROTTLED.test(message)) return unreachable("it limits the rate of requests");
    const data = typeof answer.data === "string" && /^0x[0-9a-f]*$/i.test(answer.data) ? answer.data : undefined;
    return new RpcRefusal(Number(answer.code), message, data as `0x${string}` | undefined);
  }
  if (error instanceof TimeoutError) return unreachable("the request timed out");
  const status = error instanceof HttpRequestError ? error.status : undefined;
  if (status === 401 || status === 403) {
    const hint = "Check the API key in the RPC URL.";
    return new HostError("RPC_ACCESS_DENIED", `The chain's RPC endpoint denies access (HTTP ${status}).`, hint);
  }
  if (status === 400 || status === 413) return new RpcRefusal(-32600, `HTTP ${status}`);
  if (error instanceof Error && error.name === "ResponseBodyTooLargeError") return new RpcRefusal(-32005, "too large");
  return unreachable(status === undefined ? "no connection, or no JSON-RPC answer" : `HTTP ${status}`);
}

function parseUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol === "http:" || url?.protocol === "https:") return url;
  throw new Refusal("RPC_URL_INVALID", "The RPC URL is not an http:// or https:// address.", {
    hint: "Copy the provider's HTTPS endpoint. The URL is not shown, because it may hold an API key.",
  });
}

/** Providers put a key in any of these places, and some repeat it in their messages. Short parts are words like "v3". */
function secretsOf(url: URL): string[] {
  const parts = [url.username, url.password, ...url.pathname.split("/"), ...url.search.split(/[?&=]/)];
  return [...parts, ...url.searchParams.values(), ...url.hostname.split(".")]
    .filter((part) => part.length >= 8)
    .sort((a, b) => b.length - a.length);
}
