import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { openLog } from "../../services/cli/serve/open-log.js";
import type { Duty } from "../../services/jobs/duty.js";
import { openMetrics } from "../../services/jobs/metrics/open-metrics.js";
import { single } from "../../services/jobs/metrics/source.js";
import type { Listener } from "../../services/jobs/notifications.js";
import { runDuties } from "../../services/jobs/run-duties.js";
import { watchReadiness } from "../../services/jobs/status/readiness.js";

const clock = () => new Date();
const never = () => new Promise<never>(() => undefined);

beforeEach(() => void vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "Date"], now: 0 }));
afterEach(() => void vi.useRealTimers());

function start(round: Duty["round"]) {
  const lines: { msg: string; err?: object }[] = [];
  const listeners = new Set<Listener>();
  const on = (_: string, listener: Listener) => (listeners.add(listener), () => void listeners.delete(listener));
  const log = openLog("info", { write: (line) => void lines.push(JSON.parse(line)) });
  const running = runDuties({ clock, log, notifications: { on } }, [
    { name: "d", everyMs: 60_000, wakeOn: "c", round },
  ]);
  return { ...running, lines, listeners, wake: (payload?: string) => listeners.forEach((one) => one(payload)) };
}

test("a failing duty backs off, is logged once without the driver's details, and recovers", async () => {
  const times: number[] = [];
  const duties = start(async () => {
    if (times.push(Date.now()) < 9) throw Object.assign(new Error("down"), { detail: "a secret row" });
    return false;
  });
  await vi.advanceTimersByTimeAsync(1);
  duties.wake("more work");
  await vi.advanceTimersByTimeAsync(100_000);
  expect(times).toEqual([0, 250, 750, 1750, 3750, 7750, 15_750, 25_750, 35_750, 95_750]);
  expect(duties.lines.map(({ msg }) => msg)).toEqual(["A duty failed, and will be retried", "A duty works again"]);
  expect(JSON.stringify(duties.lines)).not.toContain("a secret row");
  expect(duties.states).toEqual([{ name: "d", failures: 0, lastSuccess: new Date(95_750) }]);
  await duties.stop();
});

test("a wake-up is not lost, whether it comes during a round or a pause, and stopping aborts the round", async () => {
  const rounds: ((more: boolean) => void)[] = [];
  const duties = start(
    (signal) =>
      new Promise((resolve, reject) => {
        rounds.push(resolve);
        signal.addEventListener("abort", () => reject(new Error("aborted")));
      }),
  );
  const reaches = (count: number) => vi.waitFor(() => expect(rounds).toHaveLength(count), { interval: 1 });
  duties.wake("during");
  rounds[0]!(false);
  await reaches(2);
  rounds[1]!(true);
  await reaches(3);
  rounds[2]!(false);
  await vi.advanceTimersByTimeAsync(1000);
  expect(rounds).toHaveLength(3);
  duties.wake("between");
  await reaches(4);
  await duties.stop();
  expect([duties.lines, duties.listeners.size]).toEqual([[], 0]);
});

test("a part that hangs is shown as down, and is not asked again while it does", async () => {
  const hanging = vi.fn(never);
  const ready = watchReadiness({ well: async () => true, hanging }, clock);
  const well = async () => [single("fixbond_some", "Some", 7), single("fixbond_none", "None", undefined)];
  const sources = [
    { name: "well", freshMs: 0, read: well },
    { name: "hanging", freshMs: 0, read: hanging },
  ];
  const metrics = openMetrics(sources, clock);
  for (let round = 0; round < 2; round++) {
    const answers = Promise.all([ready(), metrics.render()]);
    await vi.advanceTimersByTimeAsync(3000);
    const [readiness, text] = await answers;
    expect(readiness).toEqual({ ok: false, checks: { well: true, hanging: false } });
    expect(text.split("\n").filter((line) => line.startsWith("fixbond_"))).toEqual([
      'fixbond_metrics_source_up{source="well"} 1',
      'fixbond_metrics_source_up{source="hanging"} 0',
      "fixbond_some 7",
    ]);
  }
  expect(hanging).toHaveBeenCalledTimes(2);
});
