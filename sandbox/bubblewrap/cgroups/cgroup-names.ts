import { readdirSync, readFileSync, readlinkSync, rmdirSync } from "node:fs";
import { join } from "node:path";

let made = 0;

/** A new name that says which process owns the cgroup, so that it can be swept once that process has died. */
export function newCgroupName(): string {
  return `fixbond-${pidNamespace()}-${process.pid}-${startTime(process.pid)}-${made++}`;
}

/** Removes what a killed fixbond left behind. The kernel refuses to remove a cgroup that still has a process. */
export function sweepCgroups(parent: string): void {
  for (const name of readdirSync(parent)) {
    const [, namespace, pid, started] = /^fixbond-(\d+)-(\d+)-(\d+)-\d+$/.exec(name) ?? [];
    if (namespace !== pidNamespace() || startTime(Number(pid)) === started) continue;
    try {
      rmdirSync(join(parent, name));
    } catch {
      // Another run swept it first, or its processes are still dying and the next run will.
    }
  }
}

let ownNamespace: string | undefined;

function pidNamespace(): string {
  return (ownNamespace ??= readlinkSync("/proc/self/ns/pid").replace(/\D/g, ""));
}

/** Tells a process from a later one that was given its id. */
function startTime(pid: number): string | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return fields[0] === "Z" ? undefined : fields[19];
  } catch {
    return undefined;
  }
}
