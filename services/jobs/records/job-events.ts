import { sql } from "kysely";
import type { Database, Transaction } from "../../store/database.js";
import type { JobEvent } from "../../wire/job.js";
import { notify } from "../notifications.js";
import { sharedLookup } from "../share-lookups.js";
import { announce } from "../webhooks/announce.js";
import type { JobRecord } from "./job-record.js";

/** Its payload is the job's id. */
export const JOB_EVENT_CHANNEL = "job_event";

/** Stores an event with the job as it then is, and tells webhooks and streams once the transaction commits. */
export async function appendEvent(tx: Transaction, job: JobRecord, type: JobEvent["type"]): Promise<void> {
  const { state, deadline, verdict, receipt, finding, hold, outcome, client, agent, reviewer } = job;
  const event = {
    ...{ type, at: job.changed_at.toISOString(), state, deadline },
    ...(verdict && receipt && { verdict, receipt }),
    ...(finding && { reason: finding.reason }),
    ...(hold && { hold }),
    ...(outcome && { outcome }),
  };
  const insert = tx.insertInto("job_events").values({ job: job.id, event: JSON.stringify(event) });
  const { id } = await insert.returning("id").executeTakeFirstOrThrow();
  await announce(tx, { id, job: job.id, ...event }, { client, agent, reviewer });
  await notify(tx, JOB_EVENT_CHANNEL, job.id);
}

const findEvents = sharedLookup(async (db, jobs) => {
  const rows = db
    .selectFrom("job_events")
    .selectAll()
    .where("job", "=", sql<string>`any(${jobs})`);
  const events = new Map(jobs.map((job) => [job, [] as JobEvent[]]));
  for (const { id, job, event } of await rows.orderBy("id").execute()) events.get(job)?.push({ id, job, ...event });
  return events;
});

/** Oldest first. A job has a dozen at most. */
export async function readJobEvents(db: Database, job: string): Promise<JobEvent[]> {
  return [...((await findEvents(db, job)) ?? [])];
}
