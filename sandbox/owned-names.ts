import { readFileSync, readlinkSync } from "node:fs";

let made = 0;

/** A new name that says which process owns a cgroup or a container, so that it can be swept once that has died. */
export function newOwnedName(): string {
  return `fixbond-${pidNamespace()}-${process.pid}-${startTime(process.pid)}-${made++}`;
}

/** False too for any other kind of name, and for an owner in another PID namespace, which cannot be seen from here. */
export function ownerHasDied(name: string): boolean {
  const [, namespace, pid, started] = /^fixbond-(\d+)-(\d+)-(\d+)-\d+$/.exec(name) ?? [];
  return namespace === pidNamespace() && startTime(Number(pid)) !== started;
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
