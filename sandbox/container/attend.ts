import type { Container } from "dockerode";
import type { HostRecord } from "../bubblewrap/ending.js";
import { EventLines } from "../event-lines.js";
import type { RunRequest } from "../sandbox.js";
import { PATIENCE_MS } from "./engine/connect-engine.js";
import { launch, type Launched, type LauncherReport } from "./launched.js";

export interface Attendee {
  readonly container: Container;
  readonly orders: object;
  readonly input: Uint8Array;
}

export interface Attendance {
  /** One for each container. */
  readonly reports: readonly (LauncherReport | string)[];
  /** The container whose end was the first without a report, and so may have caused the other's. */
  readonly firstLost: number | undefined;
  readonly cutOff: HostRecord["cutOff"];
  readonly milliseconds: number;
}

/** How long launchers that were asked to stop have to report. */
const GRACE_MS = 30_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Starts the containers of a run, the judge's first in the list, and waits for their end. */
export async function attend(
  attendees: readonly Attendee[],
  { limits, onEvent, signal }: RunRequest,
): Promise<Attendance> {
  const launched: Launched[] = [];
  const timers: NodeJS.Timeout[] = [];
  let cutOff: HostRecord["cutOff"];
  let stopping = false;
  const hangUp = (): void => launched.forEach((each) => each.hangUp());
  const stop = (limit?: HostRecord["cutOff"]): void => {
    if (!stopping) timers.push(setTimeout(hangUp, GRACE_MS));
    // The judge's last events may still be on their way when the run is stopped.
    if (!stopping || limit === "output_limit") cutOff ??= limit;
    stopping = true;
    // The subject follows. If it went first, its judge could take that for a crash.
    launched[0]?.stop();
  };

  let thrown: { error: unknown } | undefined;
  const events = new EventLines(onEvent);
  const onEvents = (chunk: Buffer): void => {
    try {
      if (!thrown) events.push(chunk);
      if (events.overflowed) stop("output_limit");
    } catch (error) {
      thrown = { error };
      hangUp();
    }
  };

  signal?.addEventListener("abort", hangUp);
  try {
    const starting = attendees.map(async ({ container, orders }, index) => {
      launched[index] = await launch(container, orders, index === 0 ? onEvents : () => undefined);
    });
    await Promise.allSettled(starting);
    await Promise.all(starting);
    signal?.throwIfAborted();

    let firstLost: number | undefined;
    const endings = launched.map(async ({ ended }, index) => {
      const report = await ended;
      if (typeof report === "string") firstLost ??= index;
      if (index === 0 || typeof report === "string" || !report.program.started) stop();
      if (index === 0) launched[1]?.stop();
      return report;
    });
    // The clock starts once the containers are up, so that a slow engine costs a candidate nothing.
    const starter = setTimeout(hangUp, PATIENCE_MS);
    await Promise.all(launched.map(({ ready }) => ready));
    clearTimeout(starter);
    const started = performance.now();
    attendees.forEach(({ input }, index) => launched[index]?.send(input));
    timers.push(setTimeout(stop, Math.min(limits.seconds * 1000, LONGEST_TIMER_MS), "time_limit"));

    await endings[0];
    const milliseconds = Math.ceil(performance.now() - started);
    const reports = await Promise.all(endings);
    signal?.throwIfAborted();
    if (thrown) throw thrown.error;
    return { reports, firstLost, cutOff, milliseconds };
  } finally {
    hangUp();
    for (const timer of timers) clearTimeout(timer);
    signal?.removeEventListener("abort", hangUp);
  }
}
