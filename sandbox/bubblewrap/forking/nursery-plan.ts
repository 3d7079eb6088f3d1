import { join } from "node:path";
import type { CgroupParents } from "../cgroups/own-cgroups.js";
import { RLIMITS, VARIABLES } from "../../surroundings.js";
import { ETC, type Layout, outerArguments, type Role } from "../plan.js";
import { seccompFilter } from "../seccomp-filter.js";
import { unprivilegedId } from "../user-namespaces.js";

export interface NurseryLayout extends Layout {
  /** The host's folder of the environment that zygotes load from. */
  readonly preloadable: string;
  readonly preloads: Readonly<Partial<Record<Role, string>>>;
  readonly parents: CgroupParents | undefined;
}

/** The descriptor on which bubblewrap names the nursery's process. */
export const INFO = 3;
const PRIVATE = "/fixbond/private";
const PRELOADABLE = "/fixbond/preloadable";

/** Where the nursery sees a file or folder of the host's cgroups. */
export function inNursery(path: string): string {
  return join(PRIVATE, path);
}

export function doorNamed(name: string): string {
  return join(PRIVATE, name);
}

export function nurseryArguments(layout: NurseryLayout): string[] {
  const { parents, preloadable } = layout;
  const cgroups = new Set(parents && [parents.memory, parents.pids]);
  return outerArguments(layout, "supervisor.forking", [
    ...["--info-fd", String(INFO), "--ro-bind", preloadable, PRELOADABLE, "--perms", "0700", "--dir", PRIVATE],
    ...[...cgroups].flatMap((folder) => ["--bind", folder, inNursery(folder)]),
  ]);
}

/** The twin of supervisor/forking/plan.py. */
export function nurseryPlan({ bubblewrap, preloads }: NurseryLayout, door: string): object {
  return {
    runAs: unprivilegedId() ?? null,
    files: ETC,
    private: PRIVATE,
    door,
    preloadable: PRELOADABLE,
    preloads,
    variables: { ...VARIABLES, PWD: "/repo" },
    seccomp: seccompFilter(bubblewrap.architecture, true, { zygote: true }).toString("hex"),
    rlimits: RLIMITS,
  };
}
