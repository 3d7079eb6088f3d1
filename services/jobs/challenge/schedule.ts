import { randomUUID } from "node:crypto";
import { type IQueueBackend, Queue, Worker } from "bullmq";
import type { Database } from "../../store/database.js";
import type { Duty } from "../duty.js";
import type { Parts } from "../parts.js";
import { openBackEnd, QUEUE_NAME, type QueueSettings } from "../queue/back-end.js";
import { chore } from "../upkeep/chore.js";
import type { ScheduleSettings } from "./settings.js";
import { insertPass } from "./start-pass.js";

type Needs = Pick<Parts, "db" | "clock" | "log">;

export const SCHEDULE_QUEUE = `${QUEUE_NAME}-schedule`;
export const SCHEDULER = "challenge-pass";

/** How far the clocks of two servers, or of a server and the queue, may be apart. */
const slackOf = (everyMs: number): number => Math.min(5000, everyMs / 10);

/**
 * A BullMQ job scheduler starts the passes, but the database says when one is due. So a forged or doubled tick starts
 * nothing, and the duty can make the scheduler again after a wipe, with any pass that was missed meanwhile.
 */
export function scheduleChallenges(
  parts: Needs,
  where: QueueSettings,
  settings: ScheduleSettings,
): { readonly duty: Duty; close(): Promise<void> } {
  const { challengeEvery, challengeBudget } = settings;
  const everyMs = (challengeEvery ?? 0) * 1000;
  let opening: Promise<OpenSchedule> | undefined;
  const tick = (): Promise<void> => startIfDue(parts, everyMs, challengeBudget);

  async function keep(): Promise<void> {
    const { queue } = await (opening ??= openSchedule(where, challengeEvery === null ? undefined : tick).catch(
      (error: unknown) => {
        opening = undefined;
        throw error;
      },
    ));
    if (challengeEvery === null) return void (await queue.removeJobScheduler(SCHEDULER));
    const [kept, now] = [await queue.getJobScheduler(SCHEDULER), parts.clock().getTime()];
    const due = (await scheduleSince(parts.db, parts.clock())).getTime() + everyMs;
    // One that is overdue is made again too, since its tick may have been lost.
    if (kept?.every === everyMs && due > now && Math.abs((kept.next ?? 0) - due) < slackOf(everyMs)) return;
    await queue.removeJobScheduler(SCHEDULER);
    const opts = { removeOnComplete: true, removeOnFail: true };
    await queue.upsertJobScheduler(SCHEDULER, { every: everyMs, startDate: Math.max(due, now) }, { opts });
  }

  return {
    duty: chore("schedule-challenges", Math.min(60_000, everyMs || Infinity), keep),
    close: async () => (await opening?.catch(() => undefined))?.close(),
  };
}

async function scheduleSince(db: Database, now: Date): Promise<Date> {
  const first = db.insertInto("challenge_schedule").values({ since: now });
  await first.onConflict((conflict) => conflict.doNothing()).execute();
  return (await db.selectFrom("challenge_schedule").select("since").executeTakeFirstOrThrow()).since;
}

/** However many were missed, one pass makes up for them. None begins beside a scheduled one that is still open. */
async function startIfDue({ db, clock, log }: Needs, everyMs: number, budget: number): Promise<void> {
  await db.transaction().execute(async (tx) => {
    const { since } = await tx.selectFrom("challenge_schedule").select("since").forUpdate().executeTakeFirstOrThrow();
    const periods = Math.floor((clock().getTime() + slackOf(everyMs) - since.getTime()) / everyMs);
    if (periods < 1) return;
    await tx
      .updateTable("challenge_schedule")
      .set({ since: new Date(since.getTime() + periods * everyMs) })
      .execute();
    const open = tx.selectFrom("challenge_passes").where("asked_by", "is", null).where("ended_at", "is", null);
    if (await open.select("id").executeTakeFirst()) return log.warn("The last scheduled challenge pass is still open");
    await insertPass(tx, { id: randomUUID(), asked_by: null, budget, task: null, job: null, started_at: clock() });
  });
}

interface OpenSchedule {
  readonly queue: Queue<unknown, void, string, unknown, void, string, IQueueBackend, object>;
  close(): Promise<void>;
}

async function openSchedule(where: QueueSettings, tick: (() => Promise<void>) | undefined): Promise<OpenSchedule> {
  const closers: (() => unknown)[] = [];
  async function close(): Promise<void> {
    for (const one of closers.splice(0).reverse()) await Promise.resolve(one()).catch(() => undefined);
  }
  // A lost connection fails the duty's next call, and a tick that fails leaves the pass due.
  const ignore = (): void => undefined;
  try {
    const producer = await openBackEnd(where, "producer");
    const options = { connection: producer.connection, streams: { events: { maxLen: 100 } } };
    const queue: OpenSchedule["queue"] = new Queue(SCHEDULE_QUEUE, options, producer.factory);
    closers.push(() => queue.close().finally(() => producer.close()));
    await queue.on("error", ignore).waitUntilReady();
    if (!tick) return { queue, close };
    const consumer = await openBackEnd(where, "consumer");
    const worker = new Worker<unknown, void, string, IQueueBackend, number, object>(
      SCHEDULE_QUEUE,
      tick,
      { connection: consumer.connection },
      consumer.factory,
    );
    // Unforced, it would wait for a Redis that is down. Forced, it leaves PostgreSQL's hour-long timer running.
    closers.push(() => worker.close(Boolean(where.redisUrl)).finally(() => consumer.close()));
    worker.on("error", ignore);
    return { queue, close };
  } catch (error) {
    await close();
    throw error;
  }
}
