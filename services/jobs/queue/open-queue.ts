import { type IQueueBackend, Queue } from "bullmq";
import { openBackEnd, QUEUE_NAME, type QueueSettings } from "./back-end.js";
import type { Work } from "./work.js";

/** The service's end of the queue. */
export interface WorkQueue {
  /** Adds a message for each piece that has none. It throws if the queue is out of reach. */
  offer(work: readonly Work[]): Promise<void>;
  /** Throws if the queue is out of reach. */
  check(): Promise<void>;
  close(): Promise<void>;
}

export async function openQueue(settings: QueueSettings): Promise<WorkQueue> {
  const backEnd = await openBackEnd(settings, "producer");
  const queue = new Queue<Work, void, string, Work, void, string, IQueueBackend, object>(
    QUEUE_NAME,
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
      if (work.length === 0) return;
      await queue.addBulk(
        work.map(({ kind, id }) => ({ name: kind, data: { kind, id }, opts: { jobId: `${kind}-${id}` } })),
      );
    },
    check: async () => void (await queue.getWaitingCount()),
    close,
  };
}
