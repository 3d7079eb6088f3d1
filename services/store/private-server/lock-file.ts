import { closeSync, openSync } from "node:fs";
import { findOnPath } from "../../../sandbox/find-on-path.js";
import { HostError } from "../../../sandbox/host-error.js";
import { runTool } from "../../../sandbox/run-tool.js";

/** An flock(2) lock that can be shared, and handed to a child. It lasts until every copy of the descriptor is closed. */
export class LockFile {
  readonly descriptor: number;

  constructor(private readonly path: string) {
    this.descriptor = openSync(path, "a", 0o600);
  }

  /** Whether the lock was got within `seconds`. A failed change from shared to exclusive gives up the shared lock. */
  async take(mode: "shared" | "exclusive", seconds = 0): Promise<boolean> {
    const args = [mode === "shared" ? "-s" : "-x", ...(seconds > 0 ? ["-w", String(seconds)] : ["-n"]), "3"];
    const { status, stderr } = await runTool(flockPath(), args, { descriptors: [this.descriptor] });
    if (status === 0 || (status === 1 && stderr === "")) return status === 0;
    const hint = "Install util-linux, which has flock, and keep FIXBOND_HOME on a file system that supports locks.";
    throw new HostError("LOCK_FAILED", `Cannot lock ${this.path}: ${stderr.trim()}`, hint);
  }

  close(): void {
    closeSync(this.descriptor);
  }
}

export function flockPath(): string {
  return findOnPath("flock") ?? "/usr/bin/flock";
}
