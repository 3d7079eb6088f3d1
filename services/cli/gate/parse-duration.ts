import { InvalidArgumentError } from "commander";

const UNITS: Readonly<Record<string, number>> = { s: 1, m: 60, h: 3600, d: 86_400 };

/** Seconds, from a time such as `10m` or `1d12h`. A bare number is refused: it could be meant in any unit. */
export function parseDuration(text: string): number {
  if (!/^(\d{1,8}[smhd]){1,4}$/.test(text.trim())) {
    throw new InvalidArgumentError("Give a whole number with s, m, h or d, such as 10m, 3d or 1h30m.");
  }
  const parts = [...text.matchAll(/(\d+)([smhd])/g)];
  return parts.reduce((seconds, [, count, unit = ""]) => seconds + Number(count) * (UNITS[unit] ?? 0), 0);
}
