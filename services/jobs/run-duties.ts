import { setImmediate as nextTurn } from "node:timers/promises";
import { describeFault } from "./describe-fault.js";
import type { Duty } from "./duty.js";
import type { Parts } from "./parts.js";

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 10_000;

export interface DutyState {
  readonly name: string;
  /** Undefined until a round has succeeded. */
  lastSuccess: Date | undefined;
  /** Since the last success. */
  failures: number;
}

export interface RunningDuties {
  readonly states: readonly Readonly<DutyState>[];
  /** Aborts the rounds that are under way, and waits for them. */
  stop(): Promise<void>;
}

type Needs = Pick<Parts, "notifications" | "log" | "clock">;

/** Repeats each duty in a loop of its own, so that one that fails or hangs holds up no other. `signal` ends them too. */
export function runDuties(parts: Needs, duties: readonly Duty[], signal?: AbortSignal): RunningDuties {
  const stopping = new AbortController();
  const running = duties.map((duty) => {
    const state: DutyState = { name: duty.name, lastSuccess: undefined, failures: 0 };
    // A signal for each, as Node warns of a leak once one has more than ten listeners.
    return { state, ended: repeat(parts, duty, state, AbortSignal.any([stopping.signal, signal ?? stopping.signal])) };
  });
  return {
    states: running.map(({ state }) => state),
    async stop() {
      stopping.abort();
      await Promise.all(running.map(({ ended }) => ended));
    },
  };
}

async function repeat(parts: Needs, duty: Duty, state: DutyState, signal: AbortSignal): Promise<void> {
  let woken: boolean;
  let endPause = (): void => undefined;
  const wake = (payload?: string): void => {
    // While it fails, more work is no reason to hurry. A database that has come back is.
    if (state.failures > 0 && payload !== undefined) return;
    woken = true;
    endPause();
  };
  const unlisten = duty.wakeOn === undefined ? undefined : parts.notifications.on(duty.wakeOn, wake);
  signal.addEventListener("abort", () => endPause());
  while (!signal.aborted) {
    woken = false;
    const pause = await attempt(parts, duty, state, signal);
    if (pause === 0 || (woken && state.failures === 0) || signal.aborted) await nextTurn();
    else {
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, pause);
        endPause = () => (clearTimeout(timer), resolve());
      });
    }
  }
  unlisten?.();
}

/** One round. It resolves to the pause that should follow. */
async function attempt({ log, clock }: Needs, duty: Duty, state: DutyState, signal: AbortSignal): Promise<number> {
  try {
    const more = await duty.round(signal);
    if (state.failures > 0) log.info({ duty: duty.name, failures: state.failures }, "A duty works again");
    [state.lastSuccess, state.failures] = [clock(), 0];
    return more ? 0 : duty.everyMs;
  } catch (error) {
    if (signal.aborted) return 0;
    log[state.failures === 0 ? "error" : "debug"](
      { duty: duty.name, fault: describeFault(error) },
      "A duty failed, and will be retried",
    );
    return Math.min(FIRST_RETRY_MS * 2 ** state.failures++, LONGEST_RETRY_MS);
  }
}
