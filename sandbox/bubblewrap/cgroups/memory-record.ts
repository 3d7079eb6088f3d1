export interface MemoryRecord {
  /** Undefined with version 2 before Linux 5.19. */
  readonly peakBytes: number | undefined;
  /** Why the kernel killed a process for memory, if it did: this cgroup's limit, or a shortage on the host. */
  readonly killedBy: "limit" | "host" | undefined;
}

/** The files that a record is read from, by the cgroup's version. */
export const MEMORY_FILES = {
  1: { peak: "memory.max_usage_in_bytes", events: "memory.oom_control" },
  2: { peak: "memory.peak", events: "memory.events" },
} as const;

export function memoryRecordOf(
  version: 1 | 2,
  limitBytes: number,
  read: (file: string) => string | undefined,
): MemoryRecord {
  const [peak, events] = [read(MEMORY_FILES[version].peak), read(MEMORY_FILES[version].events)];
  if (events === undefined) throw new Error(`The cgroup has no ${MEMORY_FILES[version].events}.`);
  const peakBytes = peak === undefined ? undefined : Number(peak);
  // Version 1 does not count its own out-of-memory events, so the peak has to tell.
  const atLimit = version === 1 ? (peakBytes ?? 0) >= limitBytes * 0.95 : counter(events, "oom") > 0;
  return { peakBytes, killedBy: counter(events, "oom_kill") === 0 ? undefined : atLimit ? "limit" : "host" };
}

export function counter(text: string | undefined, name: string): number {
  return Number(new RegExp(`^${name} (\\d+)$`, "m").exec(text ?? "")?.[1] ?? 0);
}
