import { EventLines } from "../event-lines.js";
import type { Program, RunRequest } from "../sandbox.js";
import type { HostRecord, Report } from "./ending.js";
import { type Layout, type Role, supervisorPlan } from "./plan.js";
import type { StartSupervisor, Supervisor } from "./start-supervisor.js";

export interface Participant extends Program {
  readonly role: Role;
  readonly trusted: boolean;
  readonly memoryBytes: number;
  readonly membershipFiles: readonly string[];
}

const [ORDERS, REPORT, COMPLAINTS, EVENTS] = [0, 1, 2, 3];
/** How long a supervisor that was asked to stop has to report, before it is killed. */
const GRACE_MS = 10_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Runs a supervisor to its end, which is also the end of every process of its run. */
export async function supervise(
  layout: Layout,
  participants: readonly Participant[],
  { limits, onEvent, signal }: RunRequest,
  startSupervisor: StartSupervisor,
): Promise<Omit<HostRecord, "memory">> {
  signal?.throwIfAborted();
  const supervisor = start(layout, participants, startSupervisor);
  let cutOff: HostRecord["cutOff"];
  let thrown: { error: unknown } | undefined;
  let lastResort: NodeJS.Timeout | undefined;
  // The supervisor stops at the end of its input, which is also what it sees if this process is killed.
  const stop = (limit?: HostRecord["cutOff"]): void => {
    cutOff ??= limit;
    supervisor.streams[ORDERS]?.end();
    lastResort ??= setTimeout(() => supervisor.kill(), GRACE_MS);
  };
  const abort = (): void => stop();
  const deadline = setTimeout(stop, Math.min(limits.seconds * 1000, LONGEST_TIMER_MS), "time_limit");
  signal?.addEventListener("abort", abort);

  const events = new EventLines(onEvent);
  supervisor.streams[EVENTS]?.on("data", (chunk: Buffer) => {
    try {
      if (!thrown) events.push(chunk);
      if (events.overflowed) stop("output_limit");
    } catch (error) {
      thrown = { error };
      stop();
    }
  });

  const report = await reportOf(supervisor);
  clearTimeout(deadline);
  clearTimeout(lastResort);
  signal?.removeEventListener("abort", abort);
  signal?.throwIfAborted();
  if (thrown) throw thrown.error;
  return { report, cutOff };
}

function start(layout: Layout, participants: readonly Participant[], startSupervisor: StartSupervisor): Supervisor {
  const files: (string | null)[] = [null, null, null, null];
  const pass = (file: string | null): number => files.push(file) - 1;
  const placements = participants.map((participant) => ({
    ...participant,
    inputDescriptor: pass(null),
    eventDescriptor: participant.role === "judge" ? EVENTS : null,
    cgroups: participant.membershipFiles.map(pass),
  }));
  const supervisor = startSupervisor(files);
  const { streams } = supervisor;
  // A program may end without reading its input. The report says how it ended.
  for (const stream of streams) stream?.on("error", () => undefined);
  streams[ORDERS]?.write(`${JSON.stringify(supervisorPlan(layout, placements))}\n`);
  for (const { inputDescriptor, input } of placements) {
    const stream = streams[inputDescriptor];
    // It is a socket, but nothing is meant to come back on it.
    stream?.on("data", () => stream.destroy()).end(input);
  }
  return supervisor;
}

/** Writing the whole report is the last that a supervisor does. */
async function reportOf({ streams, ended }: Supervisor): Promise<Report | string> {
  let report = "";
  let complaint = "";
  streams[REPORT]?.setEncoding("utf8").on("data", (text: string) => (report += text));
  streams[COMPLAINTS]?.setEncoding("utf8").on("data", (text: string) => (complaint += text));
  const how = await ended;
  if (report.endsWith("}\n")) return JSON.parse(report) as Report;
  const lastLine = complaint.trim().split("\n").at(-1);
  return lastLine ? `the sandbox failed: ${lastLine}` : how;
}
