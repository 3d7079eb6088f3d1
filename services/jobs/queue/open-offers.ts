import { randomUUID } from "node:crypto";
import { type IQueueBackend, Worker } from "bullmq";
import { type Isolation, LEAST_ISOLATION } from "../../../verifier-js/format/isolation.js";
import { work } from "../../wire/work.js";
import { openBackEnd, queueName, type QueueSettings } from "./back-end.js";
import type { Work } from "./work.js";

/** A worker's end of one demand's queue. */
export interface Offers {
  /** Takes the next message off the queue. It gives undefined after a few quiet seconds, and for a malformed one. */
  next(): Promise<Work | undefined>;
  close(): Promise<void>;
}

/** How soon a message comes back if its worker dies in the moment between taking and removing it. */
const LOCK_MS = 2000;

/**
 * A message is removed as soon as it is taken. From then on the lease in PostgreSQL says who has the work, so that
 * losing the queue never interrupts an attempt.
 */
export async function openOffers(
  settings: QueueSettings,
  onError: (error: Error) => void,
  demand: Isolation = LEAST_ISOLATION,
): Promise<Offers> {
  const backEnd = await openBackEnd(settings, "consumer");
  const worker = new Worker<unknown, null, string, IQueueBackend, number, object>(
    queueName(demand),
    null,
    { connection: backEnd.connection, autorun: false, lockDuration: LOCK_MS, stalledInterval: LOCK_MS },
    backEnd.factory,
  );
  worker.on("error", onError);
  const close = (): Promise<void> => worker.close(true).finally(() => backEnd.close());
  try {
    await worker.waitUntilReady();
    await worker.startStalledCheckTimer();
  } catch (error) {
    await close().catch(() => undefined);
    throw error;
  }
  return {
    async next() {
      const token = randomUUID();
      const message = await worker.getNextJob(token);
      if (!message) return undefined;
      await message.moveToCompleted(null, token, false).catch(onError);
      return work.safeParse(message.data).data;
    },
    close,
  };
}
