import { formatAmount, type TokenUnit } from "../../escrow/amounts.js";

const UNITS = [
  ["d", 86_400],
  ["h", 3600],
  ["min", 60],
  ["s", 1],
] as const;
const DAY = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });

export function money(amount: bigint | string, token: TokenUnit): string {
  const [whole = "", fraction] = formatAmount(amount, token).split(".");
  return `${number(BigInt(whole))}${fraction ? `.${fraction.padEnd(Math.min(2, token.decimals), "0")}` : ""} ${token.symbol}`;
}

export function number(value: number | bigint): string {
  return value.toLocaleString("en");
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${number(count)} ${count === 1 ? one : many}`;
}

/** The two largest units, rounded down, so that it never promises time that is not there. */
export function duration(seconds: number): string {
  const parts = UNITS.map(([unit, size], index) => ({
    unit,
    count: Math.floor((seconds % (UNITS[index - 1]?.[1] ?? Infinity)) / size),
  }));
  const first = parts.findIndex(({ count }) => count > 0);
  if (first < 0) return "0 s";
  return parts
    .slice(first, first + 2)
    .flatMap(({ count, unit }) => (count > 0 ? `${count} ${unit}` : []))
    .join(" ");
}

export function day(time: string | number): string {
  return DAY.format(new Date(time));
}

/** In UTC, so that all parties read the same. A number is in seconds. */
export function moment(time: string | number): string {
  const date = new Date(typeof time === "number" ? time * 1000 : time);
  if (!(date.getUTCFullYear() <= 9999)) return "after the year 9999";
  return `${DAY.format(date)}, ${date.toISOString().slice(11, 19)} UTC`;
}

/** It reads 0% and 100% only for none and for all. */
export function percent(part: number, whole: number): string {
  if (whole === 0) return "–";
  const tenths = Math.round((1000 * part) / whole);
  if (tenths === 0 && part > 0) return "<0.1%";
  return tenths === 1000 && part < whole ? ">99.9%" : `${tenths / 10}%`;
}
