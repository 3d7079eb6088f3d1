import { BlockList, isIP } from "node:net";
import { z } from "zod";
import { parseDuration } from "../gate/parse-duration.js";

// No message here quotes a value: it may hold a password or an API key.

export function wholeNumber(least: number, most: number): z.ZodType<number, string> {
  const fits = (text: string): boolean => /^\d{1,15}$/.test(text) && Number(text) >= least && Number(text) <= most;
  return z.string().refine(fits, `must be a whole number from ${least} to ${most}`).transform(Number);
}

export function oneOf<const Names extends readonly string[]>(names: Names): z.ZodEnum<{ [N in Names[number]]: N }> {
  return z.enum(names, `must be one of ${names.join(", ")}`);
}

export const yesOrNo = z.stringbool({ error: "must be true or false" });

/** In seconds. */
export function duration(least: string, most: string): z.ZodType<number, string> {
  const fits = (text: string): boolean => {
    try {
      return parseDuration(text) >= parseDuration(least) && parseDuration(text) <= parseDuration(most);
    } catch {
      return false;
    }
  };
  return z.string().refine(fits, `must be a time from ${least} to ${most}, with its unit`).transform(parseDuration);
}

export function durationOrNever(least: string, most: string): z.ZodType<number | null, string> {
  const time = duration(least, most);
  return z
    .string()
    .refine(
      (text) => text === "never" || time.safeParse(text).success,
      `must be never, or a time from ${least} to ${most}, with its unit`,
    )
    .transform((text) => (text === "never" ? null : time.parse(text)));
}

export function listOf(fits: (item: string) => boolean, message: string): z.ZodType<string[], string> {
  return z
    .string()
    .transform((text) => text.split(/[\s,]+/).filter(Boolean))
    .refine((items) => items.length > 0 && items.every(fits), message);
}

export function isUrl(text: string, scheme: RegExp): boolean {
  return scheme.test(text) && URL.canParse(text);
}

export function isBaseUrl(text: string): boolean {
  return isUrl(text, /^https?:\/\//i) && new URL(text).href === new URL(text).origin + new URL(text).pathname;
}

/** An address, or one with the length of its prefix. */
export function isNetwork(text: string): boolean {
  const [, address = "", bits = "1"] = /^([^/%]+)(?:\/([1-9]\d{0,2}))?$/.exec(text) ?? [];
  return isIP(address) !== 0 && Number(bits) <= (isIP(address) === 4 ? 32 : 128);
}

export function isLoopback(host: string): boolean {
  const loopback = new BlockList();
  loopback.addSubnet("127.0.0.0", 8);
  loopback.addAddress("::1", "ipv6");
  return host === "localhost" || (isIP(host) !== 0 && loopback.check(host, isIP(host) === 4 ? "ipv4" : "ipv6"));
}
