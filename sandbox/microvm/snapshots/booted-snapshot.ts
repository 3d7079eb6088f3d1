import { readFileSync, statSync, writeFileSync } from "node:fs";
import { cpus, release } from "node:os";
import { join } from "node:path";
import { buildOnce } from "../../build-once.js";
import { cacheKey } from "../../environment/cache-key.js";
import type { MicrovmContext } from "../microvm-context.js";
import { type Machine, qemuArguments } from "../qemu/machine.js";
import { saveGuest } from "../qemu/save-guest.js";
import { startQemu } from "../qemu/start-qemu.js";

/** A guest that has booted and has been sent nothing. */
export interface BootedSnapshot {
  readonly state: string;
  /** The system's and Python's. A run adds its environment's. */
  readonly disks: readonly string[];
  /** What agent/pace.py took in it. */
  readonly paceNanoseconds: number;
}

export async function bootedSnapshot(
  machine: Machine,
  python: string,
  context: MicrovmContext,
): Promise<BootedSnapshot> {
  const { home, parts, signal } = context;
  const system = join(machine.guest, "system.erofs");
  const disks = [system, python];
  const host = [parts.qemu, cpus()[0]?.model, release()];
  // The guest remembers where things are on its disks, and a disk that was packed again may have them elsewhere.
  const packed = disks.map((disk) => [disk, statSync(disk).mtimeMs]);
  const folder = join(home, "snapshots", cacheKey(qemuArguments(machine, "run", 3, true), packed, host));
  const build = async (draft: string): Promise<void> => {
    context.onProgress?.("Booting the microVM, once for all runs");
    // The third disk only keeps the place of the environment's.
    const qemu = startQemu(parts, {
      machine,
      purpose: "snapshot",
      disks: [...disks, system],
      save: join(draft, "state"),
    });
    writeFileSync(join(draft, "pace"), await saveGuest(qemu, (pace) => Number(pace) > 0, signal));
  };
  await buildOnce(folder, build, signal);
  return { state: join(folder, "state"), disks, paceNanoseconds: Number(readFileSync(join(folder, "pace"), "utf8")) };
}
