import { formatTime } from "../../../../verifier-js/format/scalars.js";
import { formatAmount } from "../../../escrow/amounts.js";
import type { Ledger } from "../../../escrow/escrow.js";

export const SECONDS_IN = { d: 86_400, h: 3600, min: 60, s: 1 } as const;
const LAST_DATE = 253_402_300_799;

export function money(amount: bigint | string, { token }: Pick<Ledger, "token">): string {
  return `${formatAmount(amount, token)} ${token.symbol}`;
}

/** Exact, unless `parts` keeps only the largest units. */
export function duration(seconds: number, parts = 4): string {
  const words: string[] = [];
  let rest = seconds;
  for (const [unit, size] of Object.entries(SECONDS_IN)) {
    if (rest >= size) words.push(`${Math.floor(rest / size)} ${unit}`);
    rest %= size;
  }
  return words.slice(0, parts).join(" ") || "0 s";
}

/** A time on the ledger's clock, which need not be this host's. */
export function moment(time: number, now?: number): string {
  if (time > LAST_DATE) return "after the year 9999";
  const date = formatTime(new Date(time * 1000));
  if (now === undefined) return date;
  return time > now ? `${date} (in ${duration(time - now, 2)})` : `${date} (${duration(now - time, 2)} ago)`;
}

export function ledgerName({ kind, name, chainId, contract }: Ledger): string {
  return kind === "shadow" ? `Shadow mode, ledger ${contract}` : `${name} (chain ${chainId}), contract ${contract}`;
}

/** Labelled lines, leaving out those with no value. */
export function rows(values: Readonly<Record<string, string | null | undefined | false>>): string[] {
  return Object.entries(values).flatMap(([label, value]) => (value ? [`${`${label}:`.padEnd(12)}${value}`] : []));
}
