import { Refusal } from "../../verdict/diagnostic.js";

/** The URL without stray whitespace. A refusal does not quote it, since it holds the password. */
export function checkRedisUrl(text: string): string {
  try {
    const { protocol, hostname, pathname, username, password, hash } = new URL(text.trim());
    decodeURIComponent(username + password);
    if (/^rediss?:$/.test(protocol) && hostname && /^(\/\d*)?$/.test(pathname) && !hash) return text.trim();
  } catch {
    // Refused below.
  }
  throw new Refusal("REDIS_URL_INVALID", "REDIS_URL is not a Redis URL.", {
    hint: "Write it as redis://:PASSWORD@HOST:6379, or rediss:// for TLS, with % escapes in the password.",
  });
}
