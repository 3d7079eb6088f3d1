import { type IQueueBackend, Queue } from "bullmq";
import { pino } from "pino";
import { describe, expect, onTestFinished, test } from "vitest";
import { readSettings } from "../../services/cli/serve/settings.js";
import { SCHEDULE_QUEUE, SCHEDULER, scheduleChallenges } from "../../services/jobs/challenge/schedule.js";
import { openBackEnd } from "../../services/jobs/queue/back-end.js";
import { until } from "../queue/coordinator.js";
import { freshDatabase } from "../support/database.js";
import { startRedis } from "../support/redis.js";

const WEEK = 7 * 86_400_000;

test("passes are weekly unless set otherwise", () => {
  expect(readSettings({}, {})).toMatchObject({ challengeEvery: WEEK / 1000, challengeBudget: 3600 });
  expect(readSettings({ challengeEvery: "never" }, {}).challengeEvery).toBeNull();
  expect(() => readSettings({ challengeEvery: "7" }, {})).toThrow(
    "--challenge-every (FIXBOND_CHALLENGE_EVERY) must be",
  );
});

describe.each(["PostgreSQL", "Redis"])("on %s", (kind) => {
  test("two servers start one pass when it is due, and one more for all that an outage missed", async () => {
    const { db, url, close } = await freshDatabase();
    const redis = kind === "Redis" ? await startRedis() : undefined;
    const where = { databaseUrl: url, redisUrl: redis?.url };
    const parts = { db, clock: () => new Date(), log: pino({ level: "silent" }) };
    const server = (challengeEvery: number | null) =>
      scheduleChallenges(parts, where, { challengeEvery, challengeBudget: 9 });
    const servers = [server(WEEK / 1000), server(WEEK / 1000), server(null)];
    const round = (at: number) => servers[at]!.duty.round(new AbortController().signal);
    await round(0);
    const backEnd = await openBackEnd(where, "producer");
    const queue = new Queue<unknown, void, string, unknown, void, string, IQueueBackend, object>(
      SCHEDULE_QUEUE,
      { connection: backEnd.connection },
      backEnd.factory,
    );
    onTestFinished(async () => {
      await Promise.all([...servers.map((one) => one.close()), queue.close()]);
      backEnd.close();
      await Promise.all([redis?.stop(), close()]);
    });
    const passes = () => db.selectFrom("challenge_passes").selectAll().execute();
    const next = async () => ((await queue.getJobScheduler(SCHEDULER))?.next ?? 0) - Date.now();
    const lastDue = (ago: number) =>
      db
        .updateTable("challenge_schedule")
        .set({ since: new Date(Date.now() - ago) })
        .execute();
    const tickEarly = async () => {
      const forged = await queue.add("forged", {}, { removeOnComplete: true });
      await until(async () => expect(await queue.getJob(forged.id!)).toBeUndefined());
    };

    expect((await next()) / WEEK).toBeCloseTo(1, 2);
    await tickEarly();
    expect(await passes()).toEqual([]);

    await lastDue(WEEK - 500);
    await Promise.all([round(0), round(1)]);
    await until(async () => expect(await passes()).toMatchObject([{ asked_by: null, budget: 9, task: null }]));
    await db.updateTable("challenge_passes").set({ ended_at: new Date() }).execute();
    await tickEarly();
    expect(await passes()).toHaveLength(1);

    await (redis ? redis.wipe() : queue.removeJobScheduler(SCHEDULER));
    await lastDue(3.5 * WEEK);
    await Promise.all([round(0), round(1)]);
    await until(async () => expect(await passes()).toHaveLength(2));
    await until(async () => (await round(0), expect((await next()) / WEEK).toBeCloseTo(0.5, 2)));
    expect(await passes()).toHaveLength(2);

    await round(2);
    expect(await queue.getJobScheduler(SCHEDULER)).toBeFalsy();
  });
});
