import { randomBytes, randomUUID } from "node:crypto";
import { inspect } from "node:util";
import { Queue } from "bullmq";
import fc from "fast-check";
import { Redis } from "ioredis";
import { sql } from "kysely";
import pg from "pg";
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { MAX_FAULTS } from "../../services/gate/records/runs.js";
import { QUEUE_NAME, type QueueSettings } from "../../services/jobs/queue/back-end.js";
import { FRONT, frontOfQueue } from "../../services/jobs/queue/front-of-queue.js";
import { endLease, type Held, lapsedLeases, renewLease, takeLease } from "../../services/jobs/queue/leases.js";
import { openOffers } from "../../services/jobs/queue/open-offers.js";
import { openQueue } from "../../services/jobs/queue/open-queue.js";
import { queueDepth } from "../../services/jobs/queue/queue-depth.js";
import { queueLogin } from "../../services/jobs/queue/queue-login.js";
import { cancelWork, requestWork } from "../../services/jobs/queue/request-work.js";
import { afterSetback, MAX_ATTEMPTS } from "../../services/jobs/queue/retries.js";
import type { Work } from "../../services/jobs/queue/work.js";
import type { Store } from "../../services/store/open-store.js";
import { freshDatabase } from "../support/database.js";
import { startRedis, type TestRedis } from "../support/redis.js";

const LEASES = { leaseSeconds: 600 };
const PATIENT = { timeout: 60_000 };
const run = (): Work => ({ kind: "run", id: randomBytes(32).toString("hex") });
const screening = (): Work => ({ kind: "screen", id: randomUUID() });

let store: Store;
let redis: TestRedis;
beforeAll(async () => void ([store, redis] = await Promise.all([freshDatabase(), startRedis()])));
afterAll(() => Promise.all([store.close(), redis.stop()]));
beforeEach(async () => void (await store.db.deleteFrom("work").execute()));

async function request(...work: Work[]): Promise<Work[]> {
  for (const piece of work) await requestWork(store.db, piece);
  return work;
}
const front = async (): Promise<Work[]> => (await frontOfQueue(store.db)).map(({ kind, id }) => ({ kind, id }));
const pass = (seconds: number): Promise<unknown> =>
  sql`update work set due_at = due_at - make_interval(secs => ${seconds})`.execute(store.db);
async function take(worker: string, work?: Work): Promise<Held | undefined> {
  const lease = await takeLease(store.db, worker, work, LEASES);
  return lease && { ...lease, worker };
}

describe("the record of work", () => {
  test("keeps one row however often it is asked, and none from a transaction that fails", async () => {
    const work = run();
    await request(work, work);
    const failing = store.db
      .transaction()
      .execute((trx) => requestWork(trx, run()).then(() => Promise.reject(new Error("no"))));
    await expect(failing).rejects.toThrow("no");
    expect(await front()).toEqual([work]);
    await cancelWork(store.db, work);
    expect(await front()).toEqual([]);
  });

  test("offers the oldest few of each kind, whatever the backlog of the other", async () => {
    await sql`insert into work (kind, id) select 'run', lpad(n::text, 64, '0') from generate_series(1, 10000) n`.execute(
      store.db,
    );
    const [late] = await request(screening());
    const offered = await front();
    expect(offered).toHaveLength(FRONT + 1);
    expect(offered).toContainEqual(late);
    expect(offered.slice(0, FRONT).every(({ id }) => Number(id) < 100)).toBe(true);
    expect(await queueDepth(store.db)).toContainEqual(
      expect.objectContaining({ kind: "run", state: "waiting", count: 10_000 }),
    );
  });

  test("leases to one worker, and neither unknown work nor work from further back", async () => {
    const work = await request(...Array.from({ length: FRONT + 1 }, run));
    expect(await take("a", run())).toBeUndefined();
    expect(await take("a", work.at(-1))).toBeUndefined();
    const takers = await Promise.all(["a", "b", "c", "d"].map((worker) => take(worker, work[0])));
    expect(takers.filter(Boolean)).toHaveLength(1);
    expect(await front()).toEqual(work.slice(1));
  });

  test("leases without an offer only what the queue has failed to deliver", async () => {
    const [work] = await request(run());
    expect(await take("a")).toBeUndefined();
    await pass(LEASES.leaseSeconds);
    expect((await take("a"))?.work).toEqual(work);
  });

  test("takes work back from a silent worker, which may return until another has it", async () => {
    const [work] = await request(run());
    const held = (await take("a", work))!;
    expect(await endLease(store.db, held, "lapsed", LEASES)).toBe(false);
    await pass(LEASES.leaseSeconds);
    expect(await lapsedLeases(store.db)).toEqual([held]);
    expect(await endLease(store.db, held, "lapsed", LEASES)).toBe(true);
    expect(await renewLease(store.db, held, LEASES)).toBe("held");
    expect(await lapsedLeases(store.db)).toEqual([]);

    await pass(LEASES.leaseSeconds);
    await endLease(store.db, held, "lapsed", LEASES);
    expect(await take("b", work)).toBeUndefined();
    await pass(LEASES.leaseSeconds);
    const next = (await take("b", work))!;
    expect(await renewLease(store.db, held, LEASES)).toBe("lost");
    await cancelWork(store.db, work!);
    expect(await renewLease(store.db, next, LEASES)).toBe("unwanted");
  });

  test("lets only its holder renew or end a lease, and counts a repeated end once", async () => {
    const held = (await take("a", (await request(run()))[0]))!;
    expect(await renewLease(store.db, { ...held, worker: "b" }, LEASES)).toBe("lost");
    expect(await endLease(store.db, { ...held, worker: "b" }, "fault", LEASES)).toBe(false);
    await Promise.all([1, 2, 3].map(() => endLease(store.db, held, "fault", LEASES)));
    expect(await store.db.selectFrom("work").select(["state", "faults"]).execute()).toEqual([
      { state: "waiting", faults: 1 },
    ]);
  });

  test("spends work within its limits and no sooner, with pauses that are bounded", () => {
    const step = fc.tuple(fc.constantFrom("lapsed", "stopped", "failed", "fault"), fc.boolean());
    fc.assert(
      fc.property(fc.array(step, { maxLength: 2000, size: "medium" }), (steps) => {
        let counts = { attempts: 0, faults: 0, setbacks: 0 };
        for (const [index, [setback, gotMaterial]] of steps.entries()) {
          const attempts = counts.attempts + Number(gotMaterial || setback === "fault");
          const { state, pauseSeconds, ...next } = afterSetback({ ...counts, attempts }, setback, 30);
          const faults = steps.slice(0, index + 1).filter(([kind]) => kind === "fault").length;
          expect(state === "spent").toBe(attempts === MAX_ATTEMPTS || faults === MAX_FAULTS);
          if (state === "spent") return;
          expect(pauseSeconds).toBeLessThanOrEqual(120);
          expect(pauseSeconds >= 3).toBe(setback !== "stopped");
          counts = { ...next, attempts };
        }
      }),
      { seed: 6 },
    );
  });
});

async function bothEnds(settings: QueueSettings) {
  const queue = await openQueue(settings);
  const theirs = settings.redisUrl ? settings : { databaseUrl: await queueLogin(store.url) };
  const offers = await openOffers(theirs, () => undefined);
  onTestFinished(async () => void (await Promise.all([queue.close(), offers.close()])));
  const next = async (): Promise<Work> => (await offers.next().catch(() => undefined)) ?? next();
  return { queue, offers, next };
}

describe.each(["PostgreSQL", "Redis"])("the queue on %s", (name) => {
  test("delivers each piece once and in order, and again when it is offered again", async () => {
    const { queue, next } = await bothEnds({
      databaseUrl: store.url,
      redisUrl: name === "Redis" ? redis.url : undefined,
    });
    const [first, second, third] = [run(), screening(), run()];
    const waiting = next();
    await queue.offer([first]);
    expect(await waiting).toEqual(first);
    await queue.offer([second, first]);
    await queue.offer([second, first, third]);
    expect([await next(), await next(), await next()]).toEqual([second, first, third]);
    await expect(queue.check()).resolves.toBeUndefined();
  });
});

describe("the queue on Redis", () => {
  test("fails an offer while Redis is down, and works again after a restart or a wipe", async () => {
    const { queue, next } = await bothEnds({ redisUrl: redis.url });
    const [work, later] = [run(), run()];
    const waiting = next();
    await redis.stop();
    await expect(queue.offer([work])).rejects.toThrow();
    await redis.restart();
    await vi.waitFor(() => queue.offer([work]), PATIENT);
    expect(await waiting).toEqual(work);
    await queue.offer([work]);
    await redis.wipe();
    await queue.offer([later]);
    expect(await next()).toEqual(later);
  });

  test("drops a message that is not work", async () => {
    const { queue, offers } = await bothEnds({ redisUrl: redis.url });
    const connection = new Redis(redis.url);
    const stranger = new Queue(QUEUE_NAME, { connection });
    await stranger.add("run", { kind: "run", id: "../not-an-id" });
    await stranger.close().finally(() => connection.disconnect());
    const work = run();
    await queue.offer([work]);
    expect([await offers.next(), await offers.next()]).toEqual([undefined, work]);
  });

  test("names a wrong password without repeating it", async () => {
    const error: unknown = await openQueue({ redisUrl: redis.url.replace(/:\w+@/, ":sesame@") }).catch(
      (thrown: unknown) => thrown,
    );
    expect(error).toMatchObject({ code: "REDIS_UNREACHABLE", message: expect.stringContaining("WRONGPASS") });
    expect(inspect(error)).not.toContain("sesame");
  });
});

test("the child worker's login reaches none of the service's tables", async () => {
  await (await openQueue({ databaseUrl: store.url })).close();
  const [url, again] = await Promise.all([queueLogin(store.url), queueLogin(`${store.url}&password=sesame`)]);
  expect(again).toBe(url);
  const client = new pg.Client(url);
  await client.connect();
  onTestFinished(() => client.end());
  const tables = (await store.db.introspection.getTables()).filter(({ schema }) => schema === "public");
  expect(tables.map(({ name }) => name)).toContain("journal_entries");
  for (const { name } of tables) {
    await expect(client.query(`select from public.${name}`)).rejects.toThrow("permission denied");
    await expect(client.query(`delete from public.${name}`)).rejects.toThrow("permission denied");
  }
  await expect(client.query("create table bullmq.mine ()")).rejects.toThrow("permission denied");
});
