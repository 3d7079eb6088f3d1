import { readFileSync } from "node:fs";
import { join, relative } from "node:path";

/** The folders beneath which a run's cgroups are made. With version 2 they are the same folder. */
export interface CgroupParents {
  readonly version: 1 | 2;
  readonly memory: string;
  readonly pids: string;
}

/** This process's own cgroups, from the text of /proc/self/cgroup and /proc/self/mountinfo. */
export function ownCgroups(
  membership: string = readFileSync("/proc/self/cgroup", "utf8"),
  mountinfo: string = readFileSync("/proc/self/mountinfo", "utf8"),
): CgroupParents | undefined {
  const mounts = mountinfo.split("\n").map((line) => {
    const [before = "", after = ""] = line.split(" - ");
    const [, , , root = "", point = ""] = before.split(" ");
    const [type, , options = ""] = after.split(" ");
    return { root, point, type, options: options.split(",") };
  });
  /** Version 2 lists its one hierarchy under an empty controller name. */
  const folderOf = (controller: string): string | undefined => {
    const path = membership
      .split("\n")
      .map((line) => /^\d+:([^:]*):(\/.*)$/.exec(line))
      .find((match) => match?.[1]?.split(",").includes(controller))?.[2];
    if (path === undefined || path.startsWith("/..")) return undefined;
    const mount = mounts
      .filter(({ type, options }) =>
        controller ? type === "cgroup" && options.includes(controller) : type === "cgroup2",
      )
      .findLast(({ root }) => !root.startsWith("/..") && !relative(root, path).startsWith(".."));
    return mount && join(mount.point, relative(mount.root, path));
  };
  const [memory, pids, unified] = ["memory", "pids", ""].map(folderOf);
  if (memory && pids) return { version: 1, memory, pids };
  return unified ? { version: 2, memory: unified, pids: unified } : undefined;
}
