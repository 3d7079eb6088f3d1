import { type IQueueBackend, Queue } from "bullmq";
import { type Isolation, LEAST_ISOLATION } from "../../../verifier-js/format/isolation.js";
import { openBackEnd, queueName, type QueueSettings } from "./back-end.js";
import type { Work } from "./work.js";

/** The service's end of the queue. */
export interface WorkQueue {
  /** Adds a message for each piece that has none. It throws if the queue is out of reach. */
  offer(work: readonly (Work & { readonly isolation?: Isolation })[]): Promise<void>;
  /** Throws if the queue is out of reach. */
  check(): Promise<void>;
  close(): Promise<void>;
}

/** A stronger demand's queue is opened when it is first needed, since each has connections of its own. */
export async function openQueue(settings: QueueSettings): Promise<WorkQueue> {
  const weakest = await openOne(settings, LEAST_ISOLATION);
  const queues = new Map<Isolation, Promise<WorkQueue>>([[LEAST_ISOLATION, Promise.resolve(weakest)]]);
  function queueOf(demand: Isolation): Promise<WorkQueue> {
    const opening = queues.get(demand) ?? openOne(settings, demand);
    queues.set(demand, opening);
    return opening.catch((error: unknown) => {
      queues.delete(demand);
      throw error;
    });
  }
  return {
    async offer(work) {
      for (const demand of new Set(work.map(({ isolation = LEAST_ISOLATION }) => isolation))) {
        await (await queueOf(demand)).offer(work.filter(({ isolation = LEAST_ISOLATION }) => isolation === demand));
      }
    },
    check: () => weakest.check(),
    async close() {
      const opened = await Promise.allSettled(queues.values());
      await Promise.all(opened.flatMap((one) => (one.status === "fulfilled" ? [one.value.close()] : [])));
    },
  };
}

async function openOne(settings: QueueSettings, demand: Isolation): Promise<WorkQueue> {
  const backEnd = await openBackEnd(settings, "producer");
  const queue = new Queue<Work, void, string, Work, void, string, IQueueBackend, object>(
    queueName(demand),
    {
      connection: backEnd.connection,
      defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
      streams: { events: { maxLen: 100 } },
    },
    backEnd.factory,
  );
  // A lost connection fails the call that needs it.
  queue.on("error", () => undefined);
  const close = (): Promise<void> => queue.close().finally(() => backEnd.close());
  try {
    await queue.waitUntilReady();
  } catch (error) {
    await close().catch(() => undefined);
    throw error;
  }
  return {
    async offer(work) {
      await queue.addBulk(
        work.map(({ kind, id }) => ({ name: kind, data: { kind, id }, opts: { jobId: `${kind}-${id}` } })),
      );
    },
    check: async () => void (await queue.getWaitingCount()),
    close,
  };
}
