import { formatTime } from "../../verifier-js/format/scalars.js";
import type { JournalEvent } from "./event.js";

const PERIOD_MS = 60_000;

/** Reads have no effect to put an entry before, and are too many for one each. A crash loses a minute's counts. */
export class ReadCounter {
  private readonly counts = new Map<string, { count: number; since: string }>();
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly append: (event: JournalEvent) => Promise<unknown>,
    private readonly clock: () => Date,
  ) {}

  count(action: string, count = 1, since?: string): void {
    const earlier = this.counts.get(action);
    this.counts.set(action, {
      count: count + (earlier?.count ?? 0),
      since: since ?? earlier?.since ?? formatTime(this.clock()),
    });
    // A failure loses nothing: the counts are back in the map, and the timer is set again.
    this.timer ??= setTimeout(() => void this.flush().catch(() => undefined), PERIOD_MS).unref();
  }

  async flush(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    const taken = [...this.counts];
    this.counts.clear();
    await Promise.all(
      taken.map(async ([action, parameters]) => {
        try {
          await this.append({
            event_type: "reads",
            actor_id: "journal",
            action_type: action,
            decision: "allow",
            parameters,
          });
        } catch (error) {
          this.count(action, parameters.count, parameters.since);
          throw error;
        }
      }),
    );
  }
}
