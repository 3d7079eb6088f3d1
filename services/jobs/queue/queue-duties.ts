import { unscreenedUploads } from "../../gate/records/uploaded-tasks.js";
import { abandonRuns } from "../../gate/steps/run-job.js";
import { abandonScreening } from "../../gate/steps/screen-upload.js";
import { giveUpChallenge } from "../challenge/advance-pass.js";
import type { Duty } from "../duty.js";
import { AS_SERVICE } from "../context-of.js";
import { withRoomFor } from "../memory/task-turns.js";
import { nameFailure } from "../worker/name-failure.js";
import { finishWork, type QueueParts } from "./finish-work.js";
import { frontOfQueue } from "./front-of-queue.js";
import { DEFAULT_LEASES, endLease, inSeconds, lapsedLeases, type LeaseSettings } from "./leases.js";
import type { WorkQueue } from "./open-queue.js";
import { requestWork, WORK_CHANNEL } from "./request-work.js";

const ABANDONED_AT_ONCE = 20;

export function queueDuties(parts: QueueParts, queue: WorkQueue, settings: LeaseSettings = DEFAULT_LEASES): Duty[] {
  return [dispatch(parts, queue), reclaim(parts, settings), abandon(parts, settings), findUploads(parts, settings)];
}

/** It remembers nothing, so the round after a wipe or a restart of the queue rebuilds it like any other. */
function dispatch({ db }: QueueParts, queue: WorkQueue): Duty {
  const round = async (): Promise<boolean> => (await queue.offer(await frontOfQueue(db)), false);
  return { name: "dispatch-work", everyMs: 1000, wakeOn: WORK_CHANNEL, round };
}

function reclaim({ db, log }: QueueParts, settings: LeaseSettings): Duty {
  const leaseMs = settings.leaseSeconds * 1000;
  let reachableSince: number | undefined;
  async function round(): Promise<boolean> {
    const since = reachableSince ?? performance.now();
    reachableSince = undefined;
    const lapsed = await lapsedLeases(db);
    reachableSince = since;
    // While the service or its database was down no heartbeat could arrive, so workers first get time for two.
    if (performance.now() - since < leaseMs / 2) return false;
    for (const held of lapsed) {
      const { work, worker } = held;
      if (await endLease(db, held, "lapsed", settings)) log.warn({ work, worker }, "A worker fell silent");
    }
    return false;
  }
  return { name: "reclaim-work", everyMs: Math.min(leaseMs / 4, 5000), round };
}

function abandon(parts: QueueParts, { leaseSeconds }: LeaseSettings): Duty {
  const { db, gate, log } = parts;
  async function round(): Promise<boolean> {
    const spent = await db
      .selectFrom("work")
      .select(["kind", "id"])
      .where("state", "=", "spent")
      .where("due_at", "<=", inSeconds(0))
      .limit(ABANDONED_AT_ONCE)
      .execute();
    for (const work of spent) {
      try {
        const { kind, id } = work;
        if (kind === "run") await abandonRuns(gate, AS_SERVICE, id);
        else if (kind === "challenge") await giveUpChallenge(db, id, "ABANDONED", parts.clock());
        else await withRoomFor(db, AS_SERVICE.actor, { upload: id }, () => abandonScreening(gate, AS_SERVICE, id));
        await finishWork(parts, work);
        log.error({ work }, "Work is abandoned, since no attempt succeeded");
      } catch (error) {
        log.error({ work, ...nameFailure(error) }, "Work cannot be abandoned yet");
        const later = db.updateTable("work").set({ due_at: inSeconds(leaseSeconds) });
        await later.where((row) => row.and(work)).execute();
      }
    }
    return spent.length === ABANDONED_AT_ONCE;
  }
  return { name: "abandon-work", everyMs: 5000, wakeOn: WORK_CHANNEL, round };
}

/** The gate keeps an upload in a transaction of its own, so a crash can come between that and the request. */
function findUploads({ db }: QueueParts, { leaseSeconds }: LeaseSettings): Duty {
  async function round(): Promise<boolean> {
    const uploads = await unscreenedUploads(db);
    const requested = await db.selectFrom("work").select("id").where("kind", "=", "screen").execute();
    const known = new Set(requested.map(({ id }) => id));
    for (const id of uploads) if (!known.has(id)) await requestWork(db, { kind: "screen", id });
    return false;
  }
  return { name: "find-uploads", everyMs: Math.min(leaseSeconds, 30) * 1000, round };
}
