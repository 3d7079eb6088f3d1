/** The gate journals each denial and each failure, so a step that keeps failing is tried about a hundred times a day. */
const LONGEST_SECONDS = 900;

/** Seconds until a step is tried again. They double, but shrink again as the time for that step runs out. */
export function backOff(earlierFailures: number, secondsLeft: number): number {
  return Math.max(1, Math.min(2 ** earlierFailures, LONGEST_SECONDS, secondsLeft / 2));
}
