import type { Database, Transaction } from "../../store/database.js";
import type { JobEvent } from "../../wire/job.js";
import { notify } from "../notifications.js";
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

/** Oldest first. A job has a dozen at most. */
export async function readJobEvents(db: Database, job: string): Promise<JobEvent[]> {
  const rows = await db.selectFrom("job_events").selectAll().where("job", "=", job).orderBy("id").execute();
  return rows.map(({ id, event }) => ({ id, job, ...event }));
}
