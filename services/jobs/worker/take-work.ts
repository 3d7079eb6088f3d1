import { setTimeout as sleep } from "node:timers/promises";
import type { Isolation } from "../../../verifier-js/format/isolation.js";
import type { Offers } from "../queue/open-offers.js";
import { type Bench, doAttempt } from "./do-attempt.js";
import { nameFailure } from "./name-failure.js";
import { watchOffers } from "./watch-offers.js";

const PAUSE_MS = 1000;
const LEASE_CALL_MS = 10_000;

export interface Intake {
  readonly offers: Offers;
  readonly sandbox: Isolation;
  readonly concurrency: number;
  readonly leaseSeconds: number;
  /** Aborted when no more work is to be taken. */
  readonly closing: AbortSignal;
}

/** Takes work whenever a slot is free. It resolves once it is closing and the last attempt has ended. */
export async function takeWork(bench: Bench, intake: Intake): Promise<void> {
  const { offers, sandbox, concurrency, closing } = intake;
  const attempts = new Set<Promise<unknown>>();
  const pause = (): Promise<void> => sleep(PAUSE_MS, undefined, { signal: closing }).catch(() => undefined);
  const nextOffer = watchOffers(offers, closing);
  let { leaseSeconds } = intake;
  let [askedAt, failing] = [performance.now(), false];

  async function takeOne(): Promise<void> {
    // Once in each lease it asks without an offer, so that a queue that is down or tampered with only delays work.
    const untilAsking = askedAt + leaseSeconds * 1000 - performance.now();
    const offered = untilAsking > 0 ? await nextOffer(untilAsking) : undefined;
    if (closing.aborted || (untilAsking > 0 && !offered)) return;
    if (!offered) askedAt = performance.now();
    const answer = await bench.client.takeLease({
      body: { offered, sandbox },
      signal: AbortSignal.timeout(LEASE_CALL_MS),
    });
    [leaseSeconds, failing] = [answer.leaseSeconds, false];
    if (!answer.taken) return;
    // More may be overdue.
    if (!offered) askedAt = -Infinity;
    const attempt = doAttempt(bench, answer.taken, leaseSeconds)
      // Or else a broken worker would use up the attempts of everything that waits.
      .then((sound) => (sound ? undefined : pause()))
      .finally(() => attempts.delete(attempt));
    attempts.add(attempt);
  }

  while (!closing.aborted) {
    try {
      await (attempts.size < concurrency ? takeOne() : Promise.race(attempts));
    } catch (error) {
      if (!failing) bench.log.warn(nameFailure(error), "Cannot take work, and will keep trying");
      failing = true;
      await pause();
    }
  }
  await Promise.all(attempts);
}
