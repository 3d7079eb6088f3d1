import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { duration, moment } from "../words/quantities.js";

/** The ledger's time, run on from its last reading. The reader's clock only measures what has passed since. */
export function useLedgerNow(reading: { readonly now: number }): number {
  const readAt = useMemo(() => Date.now(), [reading]);
  const [, tick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => tick(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  return reading.now + Math.max(0, Date.now() - readAt) / 1000;
}

export function TimeLeft({ until, now }: { until: number | null; now: number }): JSX.Element {
  if (until === null) return <>–</>;
  return (
    <span role="timer" class="figure" title={moment(until)}>
      {until > now ? duration(until - now) : "Time is up"}
    </span>
  );
}
