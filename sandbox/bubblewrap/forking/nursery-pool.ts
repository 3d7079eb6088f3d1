import type { NurseryLayout } from "./nursery-plan.js";
import { Nursery } from "./nursery.js";

const MOST_IDLE = 3;
const IDLE_MS = 600_000;
const LOADING_MS = 60_000;

interface Place {
  readonly nursery: Nursery;
  users: number;
  expiry?: NodeJS.Timeout;
}

/** Keeps the nurseries that are in use, and for a while the few that were used last. */
export class NurseryPool {
  /** In the order of their last use. */
  readonly #places = new Map<string, Place>();

  /** Resolves to undefined if the nursery does not start or `work` gives that. The nursery then gets no more work. */
  async use<T>(
    key: string,
    layout: NurseryLayout,
    signal: AbortSignal | undefined,
    work: (nursery: Nursery) => Promise<T | undefined>,
  ): Promise<T | undefined> {
    const kept = this.#places.get(key);
    const place = kept?.nursery.alive ? kept : { nursery: new Nursery(layout), users: 0 };
    this.#places.delete(key);
    this.#places.set(key, place);
    clearTimeout(place.expiry);
    place.users++;
    try {
      const result = (await isReady(place.nursery, signal)) ? await work(place.nursery) : undefined;
      signal?.throwIfAborted();
      if (result === undefined && this.#places.get(key) === place) this.#places.delete(key);
      return result;
    } finally {
      if (--place.users === 0) this.#rest(key, place);
    }
  }

  #rest(key: string, place: Place): void {
    if (this.#places.get(key) !== place) return place.nursery.kill();
    place.expiry = setTimeout(() => this.#close(key, place), IDLE_MS).unref();
    const idle = [...this.#places].filter(([, { users }]) => users === 0);
    for (const oldest of idle.slice(0, -MOST_IDLE)) this.#close(...oldest);
  }

  #close(key: string, place: Place): void {
    if (this.#places.get(key) === place) this.#places.delete(key);
    clearTimeout(place.expiry);
    place.nursery.kill();
  }
}

/** The timer is also what keeps this process alive meanwhile. */
async function isReady(nursery: Nursery, signal: AbortSignal | undefined): Promise<boolean> {
  signal?.throwIfAborted();
  let giveUp = (): void => undefined;
  const givenUp = new Promise<false>((resolve) => (giveUp = () => resolve(false)));
  const timer = setTimeout(giveUp, LOADING_MS);
  signal?.addEventListener("abort", giveUp);
  try {
    return await Promise.race([nursery.ready, givenUp]);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", giveUp);
  }
}
