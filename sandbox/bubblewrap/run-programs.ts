import { ALLOWANCES } from "../allowances.js";
import type { RunRequest, RunResult } from "../sandbox.js";
import { sweepCgroups } from "./cgroups/sweep-cgroups.js";
import { Cgroup } from "./cgroups/cgroup.js";
import type { CgroupParents } from "./cgroups/own-cgroups.js";
import { endingOf, type HostRecord } from "./ending.js";
import type { Layout } from "./plan.js";
import { inOwnSandbox, type StartSupervisor } from "./start-supervisor.js";
import { type Participant, supervise } from "./supervise.js";

const MIB = 2 ** 20;

/** One run, from making its cgroups to removing them. */
export async function runPrograms(
  layout: Layout,
  parents: CgroupParents | undefined,
  request: RunRequest,
  startSupervisor: StartSupervisor = inOwnSandbox(layout),
): Promise<RunResult> {
  const programs = programsOf(request);
  const cgroups = parents ? programs.map(({ memoryBytes }) => new Cgroup(parents, memoryBytes)) : [];
  try {
    const trouble = parents && createAll(parents, cgroups);
    if (trouble) return resultOf({ report: trouble, memory: [], cutOff: undefined }, 0);
    const participants = programs.map((program, index) => ({
      ...program,
      membershipFiles: cgroups[index]?.membershipFiles ?? [],
    }));
    const started = performance.now();
    const outcome = await supervise(layout, participants, request, startSupervisor);
    const memory = cgroups.map((cgroup) => cgroup.memoryRecord());
    return resultOf({ ...outcome, memory }, Math.ceil(performance.now() - started));
  } finally {
    await Promise.all(cgroups.map((cgroup) => cgroup.remove()));
  }
}

/** The judge comes first and the untrusted program last. They are one and the same when there is no subject. */
export function programsOf({ judge, subject, limits }: RunRequest): Omit<Participant, "membershipFiles">[] {
  const memoryBytes = Math.ceil(limits.memoryMb) * MIB;
  if (!subject) return [{ ...judge, role: "judge", trusted: false, memoryBytes }];
  return [
    { ...judge, role: "judge", trusted: true, memoryBytes: memoryBytes + ALLOWANCES.judgeExtraMemoryMb * MIB },
    { ...subject, role: "subject", trusted: false, memoryBytes },
  ];
}

/** Returns what went wrong, if anything did. */
function createAll(parents: CgroupParents, cgroups: readonly Cgroup[]): string | undefined {
  try {
    for (const parent of new Set([parents.memory, parents.pids])) sweepCgroups(parent);
    for (const cgroup of cgroups) cgroup.create();
    return undefined;
  } catch (error) {
    return `a cgroup could not be made: ${(error as Error).message}`;
  }
}

export function resultOf(record: HostRecord, milliseconds: number): RunResult {
  const { judge, subject } = typeof record.report === "string" ? {} : record.report;
  const peakBytes = record.memory.at(-1)?.peakBytes ?? (subject ?? judge)?.peakBytes ?? 0;
  return {
    ending: endingOf(record),
    milliseconds,
    peakMemoryMb: Math.ceil(peakBytes / MIB),
    output: { judge: judge?.output ?? "", subject: subject?.output ?? "" },
  };
}
