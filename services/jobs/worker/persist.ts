import { setTimeout as sleep } from "node:timers/promises";
import { ApiError } from "../../client/api-error.js";

const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 2000;
/** A conflict can pass, as when the policy is reloaded during a call. */
const TRIES_WHEN_REFUSED = 3;

/** Whether the service failed to answer, as against answering no. */
export function isOutage(error: unknown): boolean {
  if (!(error instanceof ApiError)) return false;
  return error.status === 0 || error.status === 408 || error.status === 429 || error.status >= 500;
}

/** Repeats a call for as long as the service is out, until the signal is aborted or a try that `isLast` fails. */
export async function persist<T>(
  call: () => Promise<T>,
  signal: AbortSignal,
  onFirstFailure: (error: unknown) => void,
  isLast: () => boolean,
): Promise<T> {
  for (let [failures, refusals] = [0, 0]; ; failures++) {
    const last = isLast();
    try {
      return await call();
    } catch (error) {
      signal.throwIfAborted();
      if (last || (!isOutage(error) && ++refusals >= TRIES_WHEN_REFUSED)) throw error;
      if (failures === 0) onFirstFailure(error);
      await sleep(Math.min(FIRST_PAUSE_MS * 2 ** failures, LONGEST_PAUSE_MS), undefined, { signal });
    }
  }
}
