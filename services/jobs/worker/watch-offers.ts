import type { Offers } from "../queue/open-offers.js";
import type { Work } from "../queue/work.js";

/**
 * Gives a way to wait for the next offer for a limited time. A read of the queue cannot be cancelled, and hangs while
 * Redis is down, so one that outlasts the wait is kept for the next.
 */
export function watchOffers(offers: Offers, closing: AbortSignal): (ms: number) => Promise<Work | undefined> {
  let reading: Promise<Work | undefined> | undefined;
  let arrived = false;
  let wake = (): void => undefined;
  closing.addEventListener("abort", () => wake());
  const arrive = (): void => {
    arrived = true;
    wake();
  };
  return async (ms) => {
    if (!reading) (reading = offers.next()).then(arrive, arrive);
    if (!arrived) {
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, ms);
        wake = () => (clearTimeout(timer), resolve());
      });
    }
    if (!arrived) return undefined;
    const read = reading;
    [reading, arrived] = [undefined, false];
    return read;
  };
}
