import { type ChildProcess, spawn } from "node:child_process";
import { closeSync, openSync } from "node:fs";
import type { Duplex } from "node:stream";
import { EventLines } from "../event-lines.js";
import type { Program, RunRequest } from "../sandbox.js";
import type { HostRecord, Report } from "./ending.js";
import { type Layout, outerArguments, type Role, supervisorPlan } from "./plan.js";

export interface Participant extends Program {
  readonly role: Role;
  readonly trusted: boolean;
  readonly memoryBytes: number;
  readonly membershipFiles: readonly string[];
}

const EVENTS = 3;
/** How long a supervisor that was asked to stop has to report, before it is killed. */
const GRACE_MS = 10_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Runs the outer sandbox to its end, which is also the end of every process in it. */
export async function supervise(
  layout: Layout,
  participants: readonly Participant[],
  { limits, onEvent, signal }: RunRequest,
): Promise<Omit<HostRecord, "memory">> {
  signal?.throwIfAborted();
  const child = start(layout, participants);
  let cutOff: HostRecord["cutOff"];
  let thrown: { error: unknown } | undefined;
  let lastResort: NodeJS.Timeout | undefined;
  // The supervisor stops at the end of its input, which is also what it sees if this process is killed.
  const stop = (limit?: HostRecord["cutOff"]): void => {
    cutOff ??= limit;
    child.stdin?.end();
    lastResort ??= setTimeout(() => child.kill("SIGKILL"), GRACE_MS);
  };
  const abort = (): void => stop();
  const deadline = setTimeout(stop, Math.min(limits.seconds * 1000, LONGEST_TIMER_MS), "time_limit");
  signal?.addEventListener("abort", abort);

  const events = new EventLines(onEvent);
  child.stdio[EVENTS]?.on("data", (chunk: Buffer) => {
    try {
      if (!thrown) events.push(chunk);
      if (events.overflowed) stop("output_limit");
    } catch (error) {
      thrown = { error };
      stop();
    }
  });

  const report = await reportOf(child);
  clearTimeout(deadline);
  clearTimeout(lastResort);
  signal?.removeEventListener("abort", abort);
  signal?.throwIfAborted();
  if (thrown) throw thrown.error;
  return { report, cutOff };
}

function start(layout: Layout, participants: readonly Participant[]): ChildProcess {
  const stdio: ("pipe" | number)[] = ["pipe", "pipe", "pipe", "pipe"];
  const pass = (source: "pipe" | number): number => stdio.push(source) - 1;
  try {
    const placements = participants.map((participant) => ({
      ...participant,
      inputDescriptor: pass("pipe"),
      eventDescriptor: participant.role === "judge" ? EVENTS : null,
      cgroups: participant.membershipFiles.map((path) => pass(openSync(path, "w"))),
    }));
    // In a session of its own, so that Ctrl-C reaches only fixbond, which then ends the run in order.
    const child = spawn(layout.bubblewrap.path, outerArguments(layout), { cwd: "/", env: {}, stdio, detached: true });
    // A program may end without reading its input. The report says how it ended.
    for (const stream of child.stdio) stream?.on("error", () => undefined);
    child.stdin?.write(`${JSON.stringify(supervisorPlan(layout, placements))}\n`);
    for (const { inputDescriptor, input } of placements) {
      const stream = child.stdio[inputDescriptor] as Duplex;
      // It is a socket, but nothing is meant to come back on it.
      stream.on("data", () => stream.destroy()).end(input);
    }
    return child;
  } finally {
    for (const source of stdio) if (source !== "pipe") closeSync(source);
  }
}

function reportOf(child: ChildProcess): Promise<Report | string> {
  let report = "";
  let complaint = "";
  child.stdout?.setEncoding("utf8").on("data", (text: string) => (report += text));
  child.stderr?.setEncoding("utf8").on("data", (text: string) => (complaint += text));
  child.on("error", (error) => (complaint += error.message));
  return new Promise((resolve) => {
    child.on("close", (status, killedBy) => {
      if (status === 0 && report.endsWith("}\n")) return resolve(JSON.parse(report) as Report);
      const lastLine = complaint.trim().split("\n").at(-1);
      resolve(
        lastLine ? `the sandbox failed: ${lastLine}` : `the sandbox was killed from outside (${killedBy ?? status})`,
      );
    });
  });
}
