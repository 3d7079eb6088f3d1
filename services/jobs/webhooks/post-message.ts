import { request as http } from "node:http";
import { request as https } from "node:https";
import { isIP, type LookupFunction } from "node:net";
import { packageVersion } from "../../../sandbox/package-root.js";
import type { Target } from "./target-guard.js";

interface Message {
  readonly headers: Readonly<Record<string, string>>;
  readonly body: string;
}

/** Resolves to the answer's status. It reads no more than that, and follows no redirect. */
export function postMessage(
  { url, addresses }: Target,
  { headers, body }: Message,
  signal: AbortSignal,
): Promise<number> {
  const pinned = addresses.map((address) => ({ address, family: isIP(address) }));
  const lookup: LookupFunction = (_name, { all }, answer) =>
    setImmediate(() => (all ? answer(null, pinned) : answer(null, pinned[0]?.address ?? "", pinned[0]?.family)));
  const own = { "content-type": "application/json", "user-agent": `fixbond/${packageVersion}` };
  return new Promise((resolve, reject) => {
    // With no agent, no connection is shared and no proxy is used.
    const options = { method: "POST", headers: { ...own, ...headers }, agent: false, lookup, signal };
    const request = (url.protocol === "https:" ? https : http)(url, options, (response) => {
      resolve(response.statusCode ?? 0);
      response.destroy();
    });
    // An answer that switches protocols brings neither a response nor an error.
    request.on("error", reject).on("close", () => reject(new Error("The connection closed.")));
    request.end(body);
  });
}
