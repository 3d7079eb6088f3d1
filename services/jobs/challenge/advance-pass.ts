import { randomUUID } from "node:crypto";
import { sql } from "kysely";
import { meetsIsolation } from "../../../verifier-js/format/isolation.js";
import { closeChallenge, endAttempts, type StoredChallenge } from "../../gate/records/challenges.js";
import { findTask } from "../../gate/records/uploaded-tasks.js";
import type { Database, Transaction } from "../../store/database.js";
import type { Obstacle } from "../../verdict/challenge/challenge-run.js";
import { sandboxOfWorker } from "../fleet/admit-worker.js";
import { staffedIsolation } from "../fleet/offered-isolation.js";
import { notify } from "../notifications.js";
import type { Parts } from "../parts.js";
import { frontOfQueue } from "../queue/front-of-queue.js";
import type { LeaseSettings } from "../queue/leases.js";
import { cancelWork, requestWork } from "../queue/request-work.js";
import { CHALLENGE_CHANNEL } from "./settings.js";
import { nextSubject, type Pass } from "./subjects.js";

type Needs = Pick<Parts, "db" | "clock" | "log">;

/** Takes each open pass one step. A pass has one challenge at a time, so it never occupies more than one worker. */
export async function advancePasses({ db, clock, log }: Needs, settings: LeaseSettings): Promise<void> {
  const open = (on: Database) => on.selectFrom("challenge_passes").selectAll().where("ended_at", "is", null);
  for (const { id } of await open(db).execute()) {
    await db.transaction().execute(async (tx) => {
      const pass = await open(tx).where("id", "=", id).forNoKeyUpdate().skipLocked().executeTakeFirst();
      if (!pass) return;
      const challenges = tx.selectFrom("challenges").selectAll().where("pass", "=", id);
      const challenge =
        (await challenges.where("result", "is", null).executeTakeFirst()) ?? (await begin(tx, pass, clock()));
      if (challenge) await tend(tx, pass, challenge, clock(), settings);
      else if (await end(tx, pass, clock())) log.info({ pass: id }, "A challenge pass has ended");
    });
  }
}

/** Seconds of workers' time, from each grant to its report. */
export async function spentBy(db: Database, pass: string, now: Date): Promise<number> {
  const seconds = sql<number>`coalesce(extract(epoch from sum(coalesce(ended_at, ${now}) - started_at)), 0)::float8`;
  const attempts = db.selectFrom("challenge_attempts").innerJoin("challenges", "id", "challenge");
  return Math.max(0, (await attempts.select(seconds.as("all")).where("pass", "=", pass).executeTakeFirstOrThrow()).all);
}

/** Ends a challenge with nothing learned, unless it has a result already. */
export async function giveUpChallenge(db: Database, id: string, reason: Obstacle, now: Date): Promise<void> {
  await closeChallenge(db, id, { result: "unsure", reason }, now);
  await cancelWork(db, { kind: "challenge", id });
  await notify(db, CHALLENGE_CHANNEL);
}

async function begin(tx: Transaction, pass: Pass, now: Date): Promise<StoredChallenge | undefined> {
  const next = (await spentBy(tx, pass.id, now)) < pass.budget ? await nextSubject(tx, pass, now) : undefined;
  if (!next) return undefined;
  const row = { id: randomUUID(), pass: pass.id, ...next.subject, created_at: now };
  return tx.insertInto("challenges").values(row).returningAll().executeTakeFirstOrThrow();
}

/** Whoever waits for the pass should learn what became of the jobs, so each correction is first tried once. */
async function end(tx: Transaction, pass: Pass, now: Date): Promise<boolean> {
  const corrections = tx.selectFrom("corrections").innerJoin("challenges", "challenges.id", "challenge");
  const untried = corrections.where("pass", "=", pass.id).where("outcome", "is", null).where("failures", "=", 0);
  if (await untried.select("challenge").limit(1).executeTakeFirst()) return false;
  const left_over = (await nextSubject(tx, pass, now))?.left ?? 0;
  await tx.updateTable("challenge_passes").set({ ended_at: now, left_over }).where("id", "=", pass.id).execute();
  return true;
}

/** Keeps an open challenge in the queue for as long as it can run and no paying work needs its worker. */
async function tend(
  tx: Transaction,
  pass: Pass,
  { id, task, isolation }: StoredChallenge,
  now: Date,
  { leaseSeconds }: LeaseSettings,
): Promise<void> {
  if ((await findTask(tx, task))?.erased) return giveUpChallenge(tx, id, "TASK_ERASED", now);
  const staffed = await staffedIsolation(tx);
  // A pass that an outage has delayed begins with the service, before its workers are all back.
  const areBack = pass.asked_by !== null || now.getTime() - pass.started_at.getTime() > 2000 * leaseSeconds;
  if (areBack && staffed.length > 0 && !staffed.includes(isolation)) return giveUpChallenge(tx, id, "NO_WORKER", now);

  const work = { kind: "challenge", id } as const;
  const row = await tx
    .selectFrom("work")
    .select(["state", "worker"])
    .where((one) => one.and(work))
    .executeTakeFirst();
  const paying = (await frontOfQueue(tx)).filter((one) => one.kind !== "challenge" && staffed.includes(one.isolation));
  if (row?.state !== "leased") {
    await endAttempts(tx, id, now);
    if (!row && paying.length === 0) await requestWork(tx, work);
    return;
  }
  const sandbox = (await sandboxOfWorker(tx, row.worker ?? "")) ?? isolation;
  // An idle worker would have taken it by now.
  if (paying.some((one) => one.waitedSeconds > leaseSeconds / 3 && meetsIsolation(sandbox, one.isolation))) {
    await cancelWork(tx, work);
  }
}
