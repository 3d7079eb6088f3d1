import { existsSync, mkdirSync, readFileSync, rmdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ALLOWANCES } from "../../allowances.js";
import { newCgroupName } from "./cgroup-names.js";
import type { CgroupParents } from "./own-cgroups.js";

export interface MemoryRecord {
  /** Undefined with version 2 before Linux 5.19. */
  readonly peakBytes: number | undefined;
  /** Why the kernel killed a process for memory, if it did: this cgroup's limit, or a shortage on the host. */
  readonly killedBy: "limit" | "host" | undefined;
}

/** The memory and process limits of one program. */
export class Cgroup {
  readonly #version: 1 | 2;
  readonly #memory: string;
  readonly #pids: string;

  constructor(
    parents: CgroupParents,
    private readonly memoryBytes: number,
  ) {
    const name = newCgroupName();
    this.#version = parents.version;
    this.#memory = join(parents.memory, name);
    this.#pids = join(parents.pids, name);
  }

  get #folders(): string[] {
    return [...new Set([this.#memory, this.#pids])];
  }

  /** A process joins by writing 0 to each. `tasks` moves one thread, and so spares version 1 a slow global lock. */
  get membershipFiles(): string[] {
    return this.#folders.map((folder) => join(folder, this.#version === 1 ? "tasks" : "cgroup.procs"));
  }

  create(): void {
    for (const folder of this.#folders) mkdirSync(folder);
    writeFileSync(join(this.#pids, "pids.max"), String(ALLOWANCES.processes));
    const [limit, optional] =
      this.#version === 1
        ? ["memory.limit_in_bytes", { "memory.memsw.limit_in_bytes": this.memoryBytes, "memory.swappiness": 0 }]
        : ["memory.max", { "memory.swap.max": 0, "memory.oom.group": 1 }];
    writeFileSync(join(this.#memory, limit), String(this.memoryBytes));
    for (const [name, value] of Object.entries(optional)) {
      // Kernels built without swap accounting lack some of these.
      if (existsSync(join(this.#memory, name))) writeFileSync(join(this.#memory, name), String(value));
    }
    // Version 1 inherits this, and with the killer off a program at its limit would hang.
    if (this.#version === 1 && this.#counter("memory.oom_control", "oom_kill_disable") > 0) {
      writeFileSync(join(this.#memory, "memory.oom_control"), "0");
    }
  }

  memoryRecord(): MemoryRecord {
    const peakFile = join(this.#memory, this.#version === 1 ? "memory.max_usage_in_bytes" : "memory.peak");
    const peakBytes = existsSync(peakFile) ? Number(readFileSync(peakFile, "utf8")) : undefined;
    const kills = this.#counter(this.#version === 1 ? "memory.oom_control" : "memory.events", "oom_kill");
    // Version 1 does not count its own out-of-memory events, so the peak has to tell.
    const atLimit =
      this.#version === 1 ? (peakBytes ?? 0) >= this.memoryBytes * 0.95 : this.#counter("memory.events", "oom") > 0;
    return { peakBytes, killedBy: kills === 0 ? undefined : atLimit ? "limit" : "host" };
  }

  /** Waits for the last process to leave. If one is stuck in the kernel, a later sweep gets the cgroup. */
  async remove(): Promise<void> {
    for (const folder of this.#folders) {
      for (let pause = 1; pause < 5000 && !tryRemove(folder); pause *= 2) await sleep(pause);
    }
  }

  #counter(file: string, name: string): number {
    const text = readFileSync(join(this.#memory, file), "utf8");
    return Number(new RegExp(`^${name} (\\d+)$`, "m").exec(text)?.[1] ?? 0);
  }
}

function tryRemove(folder: string): boolean {
  try {
    rmdirSync(folder);
    return true;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "EBUSY";
  }
}
