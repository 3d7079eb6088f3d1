import { accessSync, constants, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Cgroup } from "./cgroup.js";
import { type CgroupParents, ownCgroups } from "./own-cgroups.js";

const CONTROLLERS = ["memory", "pids"];

let found: Promise<CgroupParents | undefined> | undefined;

/** This process's own cgroups, if it may make limited ones beneath them. Asked once, since it can move the process. */
export function findCgroups(): Promise<CgroupParents | undefined> {
  return (found ??= tryCgroups().catch(() => undefined));
}

async function tryCgroups(): Promise<CgroupParents | undefined> {
  const parents = ownCgroups();
  if (!parents || (parents.version === 2 && !delegateControllers(parents.memory))) return undefined;
  const trial = new Cgroup(parents, 2 ** 30);
  try {
    trial.create();
    return parents;
  } finally {
    await trial.remove();
  }
}

/**
 * Version 2 passes controllers down only from a cgroup that holds no process. Alone in its cgroup, as in a delegated
 * systemd unit, fixbond steps down into a leaf. It never moves another process.
 */
export function delegateControllers(folder: string): boolean {
  const words = (file: string): string[] => readFileSync(join(folder, file), "utf8").trim().split(/\s+/);
  const listedIn = (file: string): boolean => CONTROLLERS.every((name) => words(file).includes(name));
  accessSync(join(folder, "cgroup.procs"), constants.W_OK);
  if (listedIn("cgroup.subtree_control")) return true;
  if (!listedIn("cgroup.controllers") || words("cgroup.procs").join() !== String(process.pid)) return false;
  mkdirSync(join(folder, "fixbond"), { recursive: true });
  writeFileSync(join(folder, "fixbond/cgroup.procs"), String(process.pid));
  writeFileSync(join(folder, "cgroup.subtree_control"), CONTROLLERS.map((name) => `+${name}`).join(" "));
  return true;
}
