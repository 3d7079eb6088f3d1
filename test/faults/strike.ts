import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { eventually } from "../serve/served.js";
import type { Deployment } from "./deployment.js";
import type { Fault, Kind, Moment } from "./schedule.js";

/** More than the grace period for a missing patch. */
const LONG_OUTAGE_SECONDS = 700;

export interface Workload {
  /** Called while a fault waits for its moment. It begins another job if the rest are over. */
  keepBusy(): void;
  /** How many jobs the chain shows to be waiting for the service's verdict or payout. */
  waiting(): Promise<number>;
}

/** The work that a blow interrupted, counted after it fell and before anything was mended. */
type Blow = (at: Deployment, jobs: Workload) => Promise<{ interrupted: number; mend(): Promise<unknown> }>;

const BLOWS: Record<Kind, Blow> = {
  async worker(at) {
    const [busy] = await openAttempts(at);
    const worker = at.workers.find(({ name }) => name === busy?.worker) ?? at.workers[0];
    await worker.kill();
    const lost = (await openAttempts(at)).filter((attempt) => attempt.worker === worker.name);
    return { interrupted: lost.length, mend: worker.start };
  },
  async api({ api, skip }, jobs) {
    await api.kill();
    const interrupted = await jobs.waiting();
    await skip(LONG_OUTAGE_SECONDS);
    return { interrupted, mend: api.start };
  },
  async postgres({ postgres, url }, jobs) {
    postgres.kill();
    const interrupted = await jobs.waiting();
    await eventually(async () => expect((await fetch(`${url}/readyz`)).status).toBe(503));
    return { interrupted, mend: postgres.start };
  },
  async redis({ redis, db }) {
    await redis.wipe();
    const wanted = await db.selectFrom("work").select("id").execute();
    return { interrupted: wanted.length, mend: () => Promise.resolve() };
  },
  async rpc({ proxy }, jobs) {
    let cut = 0;
    proxy.meddle = () => (cut++, "cut");
    const interrupted = await jobs.waiting();
    await eventually(() => expect(cut).toBeGreaterThan(1));
    return { interrupted, mend: async () => (proxy.meddle = (_, forward) => forward()) };
  },
};

/** Waits for the fault's moment, strikes and mends. Resolves to how much work it interrupted. */
export async function strike(at: Deployment, jobs: Workload, fault: Fault): Promise<number> {
  const { kind, moment, delayMs, downMs } = fault;
  const { hasCome, release } = aim(at, moment);
  while (!(await hasCome())) {
    jobs.keepBusy();
    await sleep(20);
  }
  await sleep(delayMs);
  const { interrupted, mend } = await BLOWS[kind](at, jobs).finally(release);
  await sleep(downMs);
  await mend();
  // A transaction that was held had no answer yet, even if it ended the last job.
  return moment === "sent" ? Math.max(1, interrupted) : interrupted;
}

function aim(at: Deployment, moment: Moment): { hasCome(): Promise<boolean>; release?: () => void } {
  if (moment === "running") return { hasCome: async () => (await openAttempts(at)).length > 0 };
  if (moment === "queued" || moment === "signing") {
    const found = at.db.selectFrom("jobs").select("id").where("stage", "=", moment);
    return { hasCome: async () => (await found.execute()).length > 0 };
  }
  let [held, release] = [false, (): void => undefined];
  const released = new Promise<"cut">((resolve) => (release = () => resolve("cut")));
  at.proxy.meddle = async ({ method }, forward) => {
    if (held || method !== "eth_sendRawTransaction") return forward();
    if (moment === "sent") await forward();
    held = true;
    return released;
  };
  return { hasCome: async () => held, release };
}

/** Each lease under which the newest attempt at a run has no report yet. */
function openAttempts({ db }: Deployment) {
  return db
    .selectFrom("work")
    .innerJoin("gate_runs", (on) => on.onRef("job", "=", "work.id").onRef("gate_runs.worker", "=", "work.worker"))
    .select("gate_runs.worker")
    .where("state", "=", "leased")
    .where("fault", "is", null)
    .whereRef("run", ">=", "attempts")
    .execute();
}
