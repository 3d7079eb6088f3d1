import { isIPv4 } from "node:net";
import { Refusal } from "../../verdict/diagnostic.js";

/** Hidden tests and the token travel this way, so plain HTTP must stay on this host unless the operator says otherwise. */
export function checkServerUrl(text: string, allowHttp: boolean): string {
  const url = URL.canParse(text.trim()) ? new URL(text.trim()) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search || url.hash) {
    throw new Refusal("SERVER_URL_INVALID", "The server's address is not a plain http or https URL.", {
      hint: "Write it like https://fixbond.example.com, with no login, query or fragment.",
    });
  }
  const { hostname } = url;
  const loopback =
    hostname === "localhost" || hostname === "[::1]" || (isIPv4(hostname) && hostname.startsWith("127."));
  if (url.protocol === "https:" || loopback || allowHttp) return url.href;
  throw new Refusal("SERVER_NOT_HTTPS", `Hidden tests and the token would reach ${hostname} unencrypted.`, {
    hint: "Use https. On a network that you trust, add --allow-http.",
  });
}
