const [MINUTE, HOUR] = [60, 3600];

/** In seconds. Together they outlast a dispute window of the default three days. */
const DELAYS = [5, MINUTE, 5 * MINUTE, 30 * MINUTE, 2 * HOUR, 5 * HOUR, 10 * HOUR, 14 * HOUR, 20 * HOUR, 24 * HOUR];

/** The milliseconds to wait after so many attempts, or undefined if that was the last. `chance` is from 0 to 1. */
export function retryDelay(attempts: number, chance: number): number | undefined {
  const seconds = DELAYS[attempts - 1];
  return seconds === undefined ? undefined : Math.round(seconds * 1000 * (1 + chance / 10));
}
