import { readdirSync, rmdirSync } from "node:fs";
import { join } from "node:path";
import { ownerHasDied } from "../../owned-names.js";

/** Removes what a killed fixbond left behind. The kernel refuses to remove a cgroup that still has a process. */
export function sweepCgroups(parent: string): void {
  for (const name of readdirSync(parent).filter(ownerHasDied)) {
    try {
      rmdirSync(join(parent, name));
    } catch {
      // Another run swept it first, or its processes are still dying and the next run will.
    }
  }
}
