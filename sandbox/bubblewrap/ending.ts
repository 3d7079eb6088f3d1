import type { Ending } from "../sandbox.js";
import type { MemoryRecord } from "./cgroups/cgroup.js";

/** The supervisor's account of one program. Only `output` is the program's own word. */
export interface ProgramReport {
  /** Of bubblewrap's monitor: the program's status, 128 plus its signal, or minus the monitor's own signal. */
  readonly status: number;
  readonly started: boolean;
  /** The supervisor ended it. */
  readonly stopped: boolean;
  readonly overMemory: boolean;
  readonly peakBytes: number;
  readonly output: string;
}

export interface Report {
  readonly judge: ProgramReport;
  readonly subject?: ProgramReport;
}

export interface HostRecord {
  /** A string is what went wrong with a supervisor that gave no report. */
  readonly report: Report | string;
  readonly memory: readonly MemoryRecord[];
  /** The limit at which the host ended the run, if it did. */
  readonly cutOff: "time_limit" | "output_limit" | undefined;
}

const KILLED = 128 + 9;

/** How a run ended. The first that applies decides. */
export function endingOf({ report, memory, cutOff }: HostRecord): Ending {
  if (typeof report === "string") return fault(report);
  const { judge, subject } = report;
  if (memory.some(({ killedBy }) => killedBy === "host")) return fault("the host ran out of memory");
  // Before the faults below, because the kernel may pick bubblewrap's own processes to kill.
  if (memory.some(({ killedBy }) => killedBy === "limit") || judge.overMemory || subject?.overMemory) {
    return { kind: "memory_limit" };
  }
  const broken = breakage("judge", judge) ?? (subject && breakage("subject", subject));
  if (broken) return fault(broken);
  if (cutOff === "output_limit" || (cutOff === "time_limit" && judge.stopped)) return { kind: cutOff };
  // A program that runs alone may kill itself. A judge does not, and its subject cannot reach it.
  if (judge.stopped || (subject && judge.status === KILLED)) return fault("the judge was killed from outside");
  return { kind: "exited", status: judge.status };
}

function breakage(role: string, { status, started, stopped, output }: ProgramReport): string | undefined {
  if (status < 0) return `the ${role}'s sandbox was killed from outside, by signal ${-status}`;
  if (started || (stopped && status === KILLED)) return undefined;
  return `the ${role}'s sandbox did not start: ${output.trim()}`;
}

function fault(cause: string): Ending {
  return { kind: "fault", cause };
}
