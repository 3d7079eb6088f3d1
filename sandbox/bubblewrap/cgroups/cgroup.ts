import { existsSync, mkdirSync, readFileSync, rmdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ALLOWANCES } from "../../allowances.js";
import { newOwnedName } from "../../owned-names.js";
import { counter, type MemoryRecord, memoryRecordOf } from "./memory-record.js";
import type { CgroupParents } from "./own-cgroups.js";

export type { MemoryRecord };

/** The memory and process limits of one program. */
export class Cgroup {
  readonly #version: 1 | 2;
  readonly #memory: string;
  readonly #pids: string;

  constructor(
    parents: CgroupParents,
    private readonly memoryBytes: number,
  ) {
    const name = newOwnedName();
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
    if (this.#version === 1 && counter(this.#read("memory.oom_control"), "oom_kill_disable") > 0) {
      writeFileSync(join(this.#memory, "memory.oom_control"), "0");
    }
  }

  memoryRecord(): MemoryRecord {
    return memoryRecordOf(this.#version, this.memoryBytes, (file) => this.#read(file));
  }

  /** Waits for the last process to leave. If one is stuck in the kernel, a later sweep gets the cgroup. */
  async remove(): Promise<void> {
    for (const folder of this.#folders) {
      for (let pause = 1; pause < 5000 && !tryRemove(folder); pause *= 2) await sleep(pause);
    }
  }

  #read(file: string): string | undefined {
    return existsSync(join(this.#memory, file)) ? readFileSync(join(this.#memory, file), "utf8") : undefined;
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
