import { useEffect } from "preact/hooks";
import type { JobEvent, JobView } from "../../client/index.js";
import { useSession } from "../session/session.js";
import { type Load, useLoad } from "../ui/loaded.js";

/** A job and its events, read again at each new event. A slow poll corrects the clock, and covers a lost stream. */
export function useLiveJob(id: string): Load<{ job: JobView; events: readonly JobEvent[] }> {
  const { api } = useSession();
  const load = useLoad(
    async (signal) => {
      // In this order, the job is never older than the event from which the stream goes on.
      const { items: events } = await api.getTimeline({ job: id, signal });
      return { events, job: await api.getJob({ job: id, signal }) };
    },
    (value) => (value && !hasEnded(value.job) ? 15_000 : undefined),
  );
  const isLive = load.value !== undefined && !hasEnded(load.value.job);

  useEffect(() => {
    if (!isLive) return;
    const stopping = new AbortController();
    const follow = async (): Promise<void> => {
      const events = api.followJob({ job: id, lastEventId: load.value?.events.at(-1)?.id, signal: stopping.signal });
      while (!(await events.next()).done) load.reload();
    };
    follow().catch(() => stopping.signal.aborted || load.reload());
    return () => stopping.abort();
  }, [isLive]);

  // The job moved on between the two reads, and has no more events to prompt another.
  const isBehind = load.value !== undefined && !isLive && load.value.events.at(-1)?.state !== load.value.job.state;
  useEffect(() => void (isBehind && load.reload()), [isBehind]);
  return load;
}

function hasEnded({ state }: JobView): boolean {
  return state === "settled" || state === "lapsed";
}
