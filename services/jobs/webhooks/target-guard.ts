import { isIP } from "node:net";
import ipaddr from "ipaddr.js";
import { Refusal } from "../../verdict/diagnostic.js";

/** All of a name's addresses. */
export type Resolve = (name: string) => Promise<readonly string[]>;

export interface TargetRules {
  readonly allowPrivate: boolean;
  readonly resolve: Resolve;
}

export interface Target {
  readonly url: URL;
  /** Connect to these and no others: a second look-up may get another answer. */
  readonly addresses: readonly string[];
}

const GLOBAL_IPV6 = ipaddr.IPv6.parseCIDR("2000::/3");
/** Azure serves each of its machines' settings from an address in public space. */
const HOST_SERVICES = ["168.63.129.16"];

export async function checkTarget(text: string, { allowPrivate, resolve }: TargetRules): Promise<Target> {
  // This also turns every numeric spelling of an address, such as 0x7f.1 or 2130706433, into the usual one.
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username !== "" || url.password !== "") {
    const hint = "Write it like https://example.com/hooks/fixbond, with no user or password.";
    throw new Refusal("WEBHOOK_URL_INVALID", "That is not a plain http or https URL.", { hint, path: "url" });
  }
  const host = url.hostname.replace(/^\[|\]$/g, "");
  if (!allowPrivate && /(^|\.)localhost\.?$/.test(host)) throw privateTarget();
  const addresses = isIP(host) ? [host] : await resolve(host).catch(() => []);
  if (addresses.length === 0) {
    const hint = "Check its spelling and its DNS records.";
    throw new Refusal("WEBHOOK_HOST_UNRESOLVED", "The URL's host has no address.", { hint, path: "url" });
  }
  if (!allowPrivate && !addresses.every(isPublic)) throw privateTarget();
  return { url, addresses };
}

/** An IPv6 address that carries an IPv4 one (mapped, NAT64, 6to4, Teredo) is never public, whatever it carries. */
export function isPublic(address: string): boolean {
  if (!isIP(address) || !ipaddr.isValid(address) || HOST_SERVICES.includes(address)) return false;
  const parsed = ipaddr.parse(address);
  return parsed.range() === "unicast" && (parsed instanceof ipaddr.IPv4 || parsed.match(GLOBAL_IPV6));
}

function privateTarget(): Refusal {
  return new Refusal("WEBHOOK_TARGET_PRIVATE", "The URL's host is, or resolves to, an address that is not public.", {
    hint: "Use a public address, or ask the operator to allow private ones.",
    path: "url",
  });
}
