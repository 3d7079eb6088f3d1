import { ALLOWANCES } from "../allowances.js";
import { etcFiles, RLIMITS, variablesFor } from "../surroundings.js";
import type { Bubblewrap } from "./find-bubblewrap.js";
import { seccompFilter } from "./seccomp-filter.js";
import type { SystemView } from "./system-view.js";
import { supervisorPrivileges, unprivilegedId } from "./user-namespaces.js";

export type Role = "judge" | "subject";

/** One program, with the numbers that its descriptors have in the supervisor. */
export interface Placement {
  readonly role: Role;
  readonly args: readonly string[];
  readonly hashSeed?: number;
  readonly trusted: boolean;
  readonly memoryBytes: number;
  readonly inputDescriptor: number;
  readonly eventDescriptor: number | null;
  /** Open membership files. With none, rlimits and the supervisor enforce the limits. */
  readonly cgroups: readonly number[];
}

export interface Layout {
  readonly bubblewrap: Bubblewrap;
  readonly system: SystemView;
  readonly python: string;
  /** On the host. */
  readonly folders: { readonly env: string; readonly bridge: string; readonly supervisor: string };
}

export const SUPERVISOR_FOLDER = "/fixbond/supervisor";
const BWRAP = "/fixbond/bwrap";
const SHARED_DISK = "/fixbond/shared";
const USER = "1000";
const MIB = 2 ** 20;

export const ETC = etcFiles(USER);

/** The outer sandbox runs only the supervisor. When that ends, the kernel ends all else and frees the disks. */
export function outerArguments(layout: Layout, module = "supervisor", options: readonly string[] = []): string[] {
  const { bubblewrap, system, python, folders } = layout;
  return [
    ...supervisorPrivileges(),
    ...["--unshare-pid", "--as-pid-1", "--die-with-parent"],
    ...system.outer,
    ...["--dir", "/fixbond", "--dir", "/tmp", "--proc", "/proc", "--dev", "/dev"],
    ...["--ro-bind", folders.env, "/env", "--ro-bind", folders.bridge, "/bridge"],
    ...["--ro-bind", folders.supervisor, SUPERVISOR_FOLDER, "--ro-bind", bubblewrap.path, BWRAP],
    ...options,
    // The host's interpreter, not the environment's: no wheel has any say in the supervisor.
    ...["--chdir", "/fixbond", "--", python, "-S", "-B", "-m", module],
  ];
}

/** What the supervisor is to do; the twin of supervisor/plan.py. */
export function supervisorPlan(layout: Layout, placements: readonly Placement[]): object {
  const privateDisks = placements.map(({ role }) => ({
    path: diskOf(role),
    ...ALLOWANCES.privateDisk,
    folders: ["repo", "run", "run/home", "shm"],
  }));
  return {
    bwrap: BWRAP,
    runAs: unprivilegedId() ?? null,
    files: ETC,
    disks: [{ path: SHARED_DISK, ...ALLOWANCES.sharedDisk, folders: [] }, ...privateDisks],
    outputBytes: ALLOWANCES.outputBytes,
    programs: placements.map((placement) => programPlan(layout, placement)),
  };
}

function programPlan(layout: Layout, placement: Placement): object {
  const { role, args, trusted, memoryBytes, cgroups } = placement;
  const hasCgroup = cgroups.length > 0;
  return {
    role,
    options: innerOptions(layout, placement),
    command: ["/env/bin/python", ...args],
    seccomp: seccompFilter(layout.bubblewrap.architecture, hasCgroup || trusted).toString("hex"),
    input: placement.inputDescriptor,
    events: placement.eventDescriptor,
    cgroups,
    rlimits: {
      ...RLIMITS,
      // Only a backstop between the supervisor's samples. Threads reserve much that they never touch.
      ...(hasCgroup ? {} : { RLIMIT_NPROC: ALLOWANCES.processes, RLIMIT_AS: memoryBytes + 3072 * MIB }),
    },
    watchedMemory: hasCgroup ? null : memoryBytes,
    chargedDisks: trusted ? [diskOf(role)] : [diskOf(role), SHARED_DISK],
  };
}

function innerOptions({ bubblewrap, system }: Layout, placement: Placement): string[] {
  const disk = diskOf(placement.role);
  return [
    ...["--unshare-user", "--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts", "--unshare-cgroup-try"],
    ...(bubblewrap.disablesUserNamespaces ? ["--disable-userns"] : []),
    ...["--uid", USER, "--gid", USER, "--cap-drop", "ALL", "--hostname", "sandbox"],
    ...["--new-session", "--die-with-parent"],
    ...system.inner,
    ...["--ro-bind", "/env", "/env", "--ro-bind", "/bridge", "/bridge", "--proc", "/proc", "--dev", "/dev"],
    ...["--bind", `${disk}/repo`, "/repo", "--bind", `${disk}/run`, "/run", "--bind", `${disk}/shm`, "/dev/shm"],
    ...["--bind", SHARED_DISK, "/tmp"],
    // bubblewrap makes both of these as a tmpfs with no limit.
    ...["--remount-ro", "/dev", "--remount-ro", "/"],
    ...Object.entries(variablesFor(placement)).flatMap(([name, value]) => ["--setenv", name, value]),
    ...["--chdir", "/repo"],
  ];
}

function diskOf(role: Role): string {
  return `/fixbond/${role}`;
}
