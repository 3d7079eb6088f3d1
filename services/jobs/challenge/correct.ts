import { type Selectable, sql } from "kysely";
import { findChallenge } from "../../gate/records/challenges.js";
import { freezeJob } from "../../gate/steps/end-job.js";
import { requireJob } from "../../gate/steps/require-job.js";
import type { Database, Tables } from "../../store/database.js";
import { CAUSES } from "../../verdict/challenge/challenge-run.js";
import { AS_SERVICE } from "../context-of.js";
import { describeFault } from "../describe-fault.js";
import { reportContradiction } from "../errata/report-contradiction.js";
import { backOff } from "../life/back-off.js";
import { catchUp, type Follower } from "../life/catch-up.js";
import { notify } from "../notifications.js";
import type { Parts } from "../parts.js";
import { inSeconds } from "../queue/leases.js";
import { findJob } from "../records/job-record.js";
import { readCursor } from "../records/ledger-cursor.js";
import { CHALLENGE_CHANNEL } from "./settings.js";

type Needs = Follower & Pick<Parts, "gate">;
type Correction = Selectable<Tables["corrections"]>;
/** `unposted` is a signed verdict that may be posted at any moment, and cannot be frozen before. */
type Fate = "frozen" | "settled" | "too_late" | "no_verdict" | "unposted";

/** How long a killed server's correction waits for another. It only saves work: the gate freezes and signs once. */
const LEASE_SECONDS = 6;
const POSTING_POLL_SECONDS = 0.25;

/** Freezes the most urgent job that rests on a contradicted belief, and makes its erratum. False if none is due. */
export async function correctNext(parts: Needs): Promise<boolean> {
  const { db, log } = parts;
  const correction = await takeDue(db);
  if (!correction) return false;
  const { id, job, failures } = correction;
  const row = db.updateTable("corrections").where("id", "=", id).where("outcome", "is", null);
  try {
    const fate = job === null ? "no_verdict" : await freeze(parts, job);
    if (fate === "unposted")
      await row.set({ due_at: inSeconds(POSTING_POLL_SECONDS), failures: failures || 1 }).execute();
    else await row.set({ outcome: fate, erratum: await makeErratum(parts, correction, fate) }).execute();
    if (fate === "unposted" && failures > 0) return true;
  } catch (error) {
    log.warn({ job, failures: failures + 1, fault: describeFault(error) }, "A correction failed, and will be retried");
    const pause = backOff(failures, await secondsToFreeze(db, job));
    await row.set({ due_at: inSeconds(pause), failures: failures + 1 }).execute();
  }
  await notify(db, CHALLENGE_CHANNEL);
  return true;
}

function takeDue(db: Database): Promise<Correction | undefined> {
  const due = db
    .selectFrom("corrections")
    .leftJoin("jobs", "jobs.id", "corrections.job")
    .select("corrections.id")
    .where("corrections.outcome", "is", null)
    .where("due_at", "<=", sql<Date>`now()`)
    .orderBy("jobs.deadline", (order) => order.asc().nullsLast())
    .orderBy("corrections.id")
    .limit(1)
    .forNoKeyUpdate("corrections")
    .skipLocked();
  const lease = db.updateTable("corrections").set({ due_at: inSeconds(LEASE_SECONDS) });
  return lease.where("id", "=", due).returningAll().executeTakeFirst();
}

async function freeze(parts: Needs, id: string): Promise<Fate> {
  const { db, gate } = parts;
  const record = await findJob(db, id);
  // Its ledger may no longer be the one that is served.
  if (record?.state === "settled") return record.hold === "freeze" ? "frozen" : "settled";
  const { state, hold, now, deadline } = await requireJob(gate, AS_SERVICE, id);
  if (hold === "freeze") return "frozen";
  if (state === "settled") return "settled";
  if (now >= (deadline ?? 0) || (state === "held" && hold !== "dispute")) return "too_late";
  if (state !== "judged" && state !== "held") return "unposted";
  await freezeJob(gate, AS_SERVICE, id);
  await catchUp(parts);
  return "frozen";
}

async function makeErratum(parts: Needs, { challenge, job }: Correction, fate: Fate): Promise<string> {
  const found = await findChallenge(parts.db, challenge);
  const reason = CAUSES.find((cause) => cause === found?.reason);
  if (!found || !reason) throw new Error("The challenge found no contradiction.");
  const { tests } = await parts.db
    .selectFrom("belief_observations")
    .innerJoin("beliefs", "beliefs.id", "belief")
    .select(sql<number>`count(*)::int`.as("tests"))
    .where((row) => row.and({ challenge, claim: "test_stable", stance: "contradicts" }))
    .$if(reason === "TEST_FLAKY", (all) => all.where("finding", "=", "flaky"))
    .executeTakeFirstOrThrow();
  const { id } = await reportContradiction(parts, {
    // Two passes can come upon the same mistake at once.
    ...{ key: found.job === null ? "screening" : "verdict", task: found.task, job: job ?? undefined },
    ...{ reason, tests, frozen: Number(fate === "frozen"), withdrawn: found.job === null },
    ...((fate === "settled" || fate === "too_late") && { unfrozen: fate }),
  });
  return id;
}

/** A job with no record has an unknown deadline, and one that awaits its verdict may get a short one. */
async function secondsToFreeze(db: Database, job: string | null): Promise<number> {
  const record = job === null ? undefined : await findJob(db, job);
  if (job === null || record?.state === "settled" || record?.hold === "freeze") return Infinity;
  if (!record || record.state === "submitted") return 20;
  return (record.deadline ?? 0) - (await readCursor(db, record.ledger)).time;
}
