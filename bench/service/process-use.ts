import { readFileSync } from "node:fs";

/** Linux counts processor time in hundredths of a second. */
const TICK_MS = 10;

/** A process's resident memory: now, or the kernel's own record of its peak, which misses no moment. */
export function megabytes(pid: number, field: "VmRSS" | "VmHWM"): number {
  const [, kibibytes] = new RegExp(`^${field}:\\s+(\\d+)`, "m").exec(readFileSync(`/proc/${pid}/status`, "utf8")) ?? [];
  return Math.ceil((Number(kibibytes) * 1024) / 1e6);
}

/** The processor time that all of a process's threads have used. */
export function processorMs(pid: number): number {
  const afterName = readFileSync(`/proc/${pid}/stat`, "utf8").replace(/^.*\) /s, "");
  const [user, system] = afterName.split(" ").slice(11);
  return (Number(user) + Number(system)) * TICK_MS;
}
