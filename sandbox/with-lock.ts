import { closeSync, mkdirSync, openSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { findOnPath } from "./find-on-path.js";
import { HostError } from "./host-error.js";
import { runTool } from "./run-tool.js";

const LONGEST_PAUSE_MS = 250;

/**
 * Runs `work` while no other caller, in any process, holds the lock at `path`. It is not re-entrant.
 *
 * Node has no flock(2), so flock(1) takes the lock on a descriptor that stays open here. The kernel releases it when
 * this process ends, however that happens. The empty file stays: removing it would let two callers lock two files.
 */
export async function withLock<T>(path: string, work: () => Promise<T> | T, signal?: AbortSignal): Promise<T> {
  mkdirSync(dirname(path), { recursive: true });
  const descriptor = openSync(path, "a", 0o600);
  try {
    for (let pause = 10; !(await tryLock(path, descriptor, signal)); pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
      await sleep(pause);
    }
    return await work();
  } finally {
    closeSync(descriptor);
  }
}

async function tryLock(path: string, descriptor: number, signal: AbortSignal | undefined): Promise<boolean> {
  const flock = findOnPath("flock") ?? "/usr/bin/flock";
  const { status, stderr } = await runTool(flock, ["-n", "3"], { descriptors: [descriptor], signal });
  if (status === 0) return true;
  if (status === 1 && stderr === "") return false;
  const hint = "Install util-linux, which has flock, and keep FIXBOND_HOME on a file system that supports locks.";
  throw new HostError("LOCK_FAILED", `Cannot lock ${path}: ${stderr.trim()}`, hint);
}
