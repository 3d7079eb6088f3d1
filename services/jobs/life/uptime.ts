/** The ledger is followed twice a second, so a longer silence is an outage. */
const LONGEST_SILENCE_MS = 10_000;

/** Runs a pass over the ledger. Both times are the ledger's. */
export type Uptime = (pass: () => Promise<number>) => Promise<{ now: number; upSince: number }>;

/**
 * Knows since when this server has been able to take a patch without a break: it ran, and the database and the ledger
 * answered. It is kept only in memory, so that a start counts as a break, however the last process ended.
 */
export function watchUptime(milliseconds: () => number = Date.now): Uptime {
  let [upSince, lastAnswer] = [undefined as number | undefined, -Infinity];
  return async (pass) => {
    const asked = milliseconds();
    const now = await pass().catch((error: unknown) => {
      upSince = undefined;
      throw error;
    });
    const answered = milliseconds();
    // A pass that waited out an outage may bring a time from before it.
    if (answered - asked > LONGEST_SILENCE_MS) upSince = undefined;
    else if (upSince === undefined || answered - lastAnswer > LONGEST_SILENCE_MS) upSince = now;
    lastAnswer = answered;
    return { now, upSince: upSince ?? now };
  };
}
