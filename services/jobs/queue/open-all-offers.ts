import { type Isolation, ISOLATIONS, meetsIsolation } from "../../../verifier-js/format/isolation.js";
import type { QueueSettings } from "./back-end.js";
import { type Offers, openOffers } from "./open-offers.js";
import type { Work } from "./work.js";

/** The offers of every demand that a sandbox meets, as one. The queues take turns, so that none is starved. */
export async function openAllOffers(
  settings: QueueSettings,
  onError: (error: Error) => void,
  sandbox: Isolation,
): Promise<Offers> {
  const queues: Offers[] = [];
  const close = async (): Promise<void> => void (await Promise.all(queues.map((queue) => queue.close())));
  try {
    for (const demand of ISOLATIONS) {
      if (meetsIsolation(sandbox, demand)) queues.push(await openOffers(settings, onError, demand));
    }
  } catch (error) {
    await close().catch(() => undefined);
    throw error;
  }

  // A read cannot be cancelled, so each is kept until its turn. Its work is offered to others again meanwhile.
  const reading = new Set<Offers>();
  const done: { queue: Offers; read: Promise<Work | undefined> }[] = [];
  let wake = (): void => undefined;
  function begin(queue: Offers): void {
    const read = queue.next();
    const arrive = (): void => (done.push({ queue, read }), wake());
    reading.add(queue);
    read.then(arrive, arrive);
  }
  return {
    async next() {
      queues.filter((queue) => !reading.has(queue)).forEach(begin);
      for (;;) {
        const first = done.shift();
        if (first) return (reading.delete(first.queue), first.read);
        await new Promise<void>((resolve) => (wake = resolve));
      }
    },
    close,
  };
}
