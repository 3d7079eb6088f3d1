/** The limits that no task can change. Every back end enforces the same ones. */
export const ALLOWANCES = {
  /** Processes and threads, for each program. */
  processes: 256,
  openFiles: 1024,
  /** The judge gets this on top of the task's limit, since it holds copies of what the subject returns. */
  judgeExtraMemoryMb: 1024,
  /** `/tmp`. */
  sharedDisk: { megabytes: 256, files: 50_000 },
  /** One program's `/repo`, `/run` and `/dev/shm` together. */
  privateDisk: { megabytes: 512, files: 100_000 },
  /** How much of the end of a program's standard output and error is kept. */
  outputBytes: 64 * 1024,
  eventBytes: 64 * 1024 * 1024,
} as const;
