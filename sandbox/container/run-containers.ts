import type { Container } from "dockerode";
import { MEMORY_FILES, type MemoryRecord, memoryRecordOf } from "../bubblewrap/cgroups/memory-record.js";
import type { HostRecord } from "../bubblewrap/ending.js";
import { programsOf, resultOf } from "../bubblewrap/run-programs.js";
import type { RunRequest, RunResult } from "../sandbox.js";
import { attend, type Attendance } from "./attend.js";
import { containerOptions, type Layout, volumeOptions } from "./container-options.js";
import type { Engine } from "./engine/connect-engine.js";
import { asked, EngineFailure } from "./engine/engine-failure.js";
import type { LauncherReport } from "./launched.js";
import { ordersFor } from "./orders.js";

/** The launcher lives within the program's limit, and a candidate is not to pay for it. */
const LAUNCHER_BYTES = 8 * 2 ** 20;

interface Place {
  readonly role: string;
  readonly container: Container;
  readonly limitBytes: number;
}

/** One run, from making its volume and containers to removing them. */
export async function runContainers(engine: Engine, layout: Layout, request: RunRequest): Promise<RunResult> {
  const { docker } = engine;
  const programs = programsOf(request);
  const places = programs.map((program) => {
    const limitBytes = program.memoryBytes + LAUNCHER_BYTES;
    const options = containerOptions(layout, program.role, limitBytes);
    const orders = ordersFor(engine, program, programs.length > 1);
    return { ...program, limitBytes, options, orders, container: docker.getContainer(options.name ?? "") };
  });
  try {
    await asked(docker.createVolume(volumeOptions(layout)));
    const creating = places.map(({ options }) => asked(docker.createContainer(options)));
    // Nothing is removed while it is still being made.
    await Promise.allSettled(creating);
    await Promise.all(creating);
    const attendance = await attend(places, request);
    return resultOf(await recordOf(engine, places, attendance), attendance.milliseconds);
  } catch (error) {
    request.signal?.throwIfAborted();
    if (!(error instanceof EngineFailure)) throw error;
    return faultResult(error.message);
  } finally {
    // What the engine does not remove now has lost its input and ended, and a later sweep gets it.
    await Promise.allSettled(places.map(({ container }) => container.remove({ force: true })));
    await Promise.allSettled([docker.getVolume(layout.name).remove()]);
  }
}

export function faultResult(cause: string): RunResult {
  return resultOf({ report: cause, memory: [], cutOff: undefined }, 0);
}

async function recordOf(engine: Engine, places: readonly Place[], attendance: Attendance): Promise<HostRecord> {
  const { reports, firstLost, cutOff } = attendance;
  const lost = firstLost === undefined ? undefined : places[firstLost];
  if (lost) return { report: await whyLost(lost, reports[firstLost ?? 0] as string), memory: [], cutOff };
  const [judge, subject] = reports as [LauncherReport, LauncherReport?];
  const memory = places.map((place, index) => memoryOf(engine, place, reports[index] as LauncherReport));
  return {
    report: { judge: judge.program, ...(subject && { subject: subject.program }) },
    memory: await Promise.all(memory),
    cutOff,
  };
}

/** The engine does not say whether a kill for memory was for the container's limit or the host's, so it is a fault. */
async function whyLost({ role, container }: Place, lastWord: string): Promise<string> {
  const { State } = await asked(container.inspect());
  if (State.OOMKilled) return `the ${role}'s whole container was killed for lack of memory`;
  if (lastWord) return `the ${role}'s container failed: ${lastWord}`;
  return State.Running
    ? `the ${role}'s container did not answer, or was killed`
    : `the ${role}'s container was killed from outside`;
}

async function memoryOf({ cgroupVersion }: Engine, place: Place, { cgroup }: LauncherReport): Promise<MemoryRecord> {
  if (MEMORY_FILES[cgroupVersion].events in cgroup)
    return memoryRecordOf(cgroupVersion, place.limitBytes, (file) => cgroup[file]);
  const { State } = await asked(place.container.inspect());
  return { peakBytes: undefined, killedBy: State.OOMKilled ? "host" : undefined };
}
