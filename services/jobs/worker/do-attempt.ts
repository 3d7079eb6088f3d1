import type { Logger } from "pino";
import type { Client } from "../../client/index.js";
import type { Lease } from "../../wire/work.js";
import { decodeMaterial, type Material } from "../queue/material.js";
import { keepLease } from "./keep-lease.js";
import { nameFailure } from "./name-failure.js";
import { persist } from "./persist.js";

const GIVE_UP_MS = 3000;

export interface Bench {
  readonly client: Client;
  readonly log: Logger;
  /** Screens or runs, and resolves to the report. */
  readonly examine: (material: Material, signal: AbortSignal) => Promise<object>;
  /** Aborted when unfinished work has to end. */
  readonly interrupt: AbortSignal;
  /** Aborted, later, when even a finished report can wait no longer. */
  readonly leave: AbortSignal;
}

/** Does the work of one lease. It never throws, and resolves to false if this worker should pause before the next. */
export async function doAttempt(bench: Bench, lease: Lease, leaseSeconds: number): Promise<boolean> {
  const { client, interrupt } = bench;
  const log = bench.log.child({ work: lease.work });
  const heartbeats = keepLease(client, lease, leaseSeconds);
  const ending = new AbortController();
  const end = (): void => ending.abort();
  for (const signal of [interrupt, heartbeats.unwanted]) signal.addEventListener("abort", end);
  const started = performance.now();
  try {
    interrupt.throwIfAborted();
    const material = decodeMaterial(await client.takeMaterial({ body: lease, signal: ending.signal }));
    if (!material) return true;
    log.info("An attempt begins");
    const report = await bench.examine(material, ending.signal);
    await post({ ...bench, log }, { ...lease, attempt: material.attempt, unwanted: heartbeats.unwanted }, report);
    log.info({ milliseconds: Math.round(performance.now() - started) }, "The report is delivered");
    return true;
  } catch (error) {
    heartbeats.stop();
    if (heartbeats.unwanted.aborted) {
      log.info("The work is no longer wanted");
      return true;
    }
    const reason = interrupt.aborted ? "stopped" : "failed";
    log.warn({ reason, ...(reason === "failed" ? nameFailure(error) : {}) }, "An attempt is given up");
    // If this is lost too, the lease lapses.
    const signal = AbortSignal.timeout(GIVE_UP_MS);
    await client.giveUpLease({ body: { ...lease, reason }, signal }).catch(() => undefined);
    return false;
  } finally {
    heartbeats.stop();
    interrupt.removeEventListener("abort", end);
  }
}

/** A finished run is never discarded, whatever has become of its lease: a flaky patch would get a second chance. */
async function post(
  { client, log, leave }: Bench,
  { work: { kind, id }, lease, attempt, unwanted }: Lease & { attempt: number; unwanted: AbortSignal },
  report: object,
): Promise<void> {
  const call = { attempt, lease, body: JSON.stringify(report), signal: leave };
  const send = {
    run: () => client.reportRun({ job: id, ...call }),
    screen: () => client.reportScreening({ task: id, ...call }),
    challenge: () => client.reportChallenge({ challenge: id, ...call }),
  }[kind];
  await persist(
    send,
    leave,
    (error) => log.warn(nameFailure(error), "The report is not delivered yet"),
    // The service is up if it says so. One report that it always fails on would otherwise take this worker for good.
    () => unwanted.aborted,
  );
}
