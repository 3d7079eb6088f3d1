import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { duration, moment } from "../words/quantities.js";
import { useSession } from "./session.js";

/**
 * The ledger's time, run on from a job that has just been read, or else from the page's loading. The reader's clock
 * only measures what has passed since.
 */
export function useLedgerNow(job?: { readonly now: number }): number {
  const { service, loadedAt } = useSession();
  const readAt = useMemo(() => (job ? Date.now() : loadedAt), [job, loadedAt]);
  const [, tick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => tick(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  return (job ?? service).now + Math.max(0, Date.now() - readAt) / 1000;
}

export function TimeLeft({ until, now }: { until: number | null; now: number }): JSX.Element {
  if (until === null) return <>–</>;
  return (
    <span role="timer" class="figure" title={moment(until)}>
      {until > now ? duration(until - now) : "Time is up"}
    </span>
  );
}
