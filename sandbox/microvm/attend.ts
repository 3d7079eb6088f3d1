import type { HostRecord } from "../bubblewrap/ending.js";
import { EventLines } from "../event-lines.js";
import type { RunRequest } from "../sandbox.js";
import { type FrameKind, FrameReader } from "./frames.js";
import { type GuestReport, parseGuestReport } from "./guest-report.js";
import type { Qemu } from "./qemu/start-qemu.js";

/** For the guest to wake and take its orders, and for one that was told to stop to report. */
const PATIENCE = { startMs: 300_000, stopMs: 60_000 };
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export interface Errand extends Pick<RunRequest, "limits" | "onEvent" | "signal"> {
  readonly programs: number;
  /** Called once the guest listens. */
  readonly orders: () => readonly Uint8Array[];
}

/**
 * The host's side of one run, to the end of QEMU. The clock is the host's, and runs from the guest's word that the
 * programs start. A guest that is silent or speaks out of turn is killed, and the run is a fault.
 */
export async function attend(
  qemu: Pick<Qemu, "channel" | "ended" | "kill">,
  { programs, orders, limits, onEvent, signal }: Errand,
  { startMs, stopMs } = PATIENCE,
): Promise<HostRecord & GuestReport & { milliseconds: number }> {
  let stage: "waking" | "ordered" | "running" | "over" = "waking";
  let account: GuestReport | undefined;
  let cutOff: HostRecord["cutOff"];
  let thrown: { error: unknown } | undefined;
  let started: number | undefined;
  let milliseconds = 0;
  let timer: NodeJS.Timeout | undefined;

  const after = (delay: number, action: () => void): void => {
    clearTimeout(timer);
    timer = setTimeout(action, Math.min(delay, LONGEST_TIMER_MS));
  };
  const finish = (found: typeof account | string): void => {
    if (stage === "over") return;
    stage = "over";
    account = typeof found === "string" ? { report: found, memory: [] } : found;
    milliseconds = started === undefined ? 0 : Math.ceil(performance.now() - started);
    clearTimeout(timer);
    qemu.kill();
  };
  const stop = (limit: HostRecord["cutOff"]): void => {
    if (cutOff !== undefined) return;
    cutOff = limit;
    qemu.channel.write("\n");
    after(stopMs, () => finish("the guest did not stop when it was told to"));
  };
  const events = new EventLines(onEvent);
  const take = (kind: FrameKind, payload: Buffer): void => {
    // A guest cannot tell when it has been restored, so it says that it is ready until its orders come.
    if (stage === "over" || (kind === "ready" && stage === "ordered")) return;
    if (kind === "ready" && stage === "waking") {
      stage = "ordered";
      for (const part of orders()) qemu.channel.write(part);
    } else if (kind === "started" && stage === "ordered") {
      stage = "running";
      started = performance.now();
      after(limits.seconds * 1000, () => stop("time_limit"));
    } else if (kind === "events" && stage === "running") {
      events.push(payload);
      if (events.overflowed) stop("output_limit");
    } else if (kind === "report" && stage === "running") {
      finish(parseGuestReport(payload, programs) ?? "the guest's report is malformed");
    } else finish("the guest spoke out of turn");
  };

  const frames = new FrameReader(take);
  qemu.channel.on("data", (chunk: Buffer) => {
    try {
      if (stage !== "over" && !frames.push(chunk)) finish("the guest sent something that is no frame");
    } catch (error) {
      thrown = { error };
      finish(undefined);
    }
  });
  after(startMs, () => finish(`the guest did not start in ${startMs / 1000} s`));
  const abort = (): void => finish(undefined);
  signal?.addEventListener("abort", abort);
  if (signal?.aborted) abort();

  finish(`the microVM ended before its run did. ${(await qemu.ended).account}`);
  signal?.removeEventListener("abort", abort);
  signal?.throwIfAborted();
  if (thrown || !account) throw thrown?.error;
  return { ...account, cutOff, milliseconds };
}
