import type { JobEvent } from "../../wire/job.js";
import type { Parts } from "../parts.js";
import { JOB_EVENT_CHANNEL, readJobEvents } from "./job-events.js";

/** A job's events after `lastId`, until the job ends. The database is read only when there is news of this job. */
export async function* followEvents(
  { db, notifications }: Pick<Parts, "db" | "notifications">,
  job: string,
  lastId: bigint,
  signal: AbortSignal,
): AsyncGenerator<JobEvent> {
  let news: boolean;
  let endWait = (): void => undefined;
  const wake = (): void => {
    news = true;
    endWait();
  };
  const unlisten = notifications.on(JOB_EVENT_CHANNEL, (about) => (about ?? job) === job && wake());
  signal.addEventListener("abort", wake);
  try {
    for (let seen = lastId; !signal.aborted;) {
      news = false;
      const events = await readJobEvents(db, job);
      for (const event of events) {
        if (BigInt(event.id) <= seen) continue;
        seen = BigInt(event.id);
        yield event;
      }
      const state = events.at(-1)?.state;
      if (state === "settled" || state === "lapsed") return;
      if (!news) await new Promise<void>((resolve) => (endWait = resolve));
    }
  } finally {
    unlisten();
    signal.removeEventListener("abort", wake);
  }
}
