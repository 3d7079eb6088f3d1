// All that the engine is asked for. An audit of this back end starts here.
import type { ContainerCreateOptions, MountSettings, VolumeCreateOptions } from "dockerode";
import { ALLOWANCES } from "../allowances.js";
import { RLIMITS } from "../surroundings.js";
import type { InterpreterView } from "./image/interpreter-view.js";
import { USER } from "./image/pack-image.js";

export const LAUNCHER_FOLDER = "/fixbond/launcher";

/** What the containers of one run have in common. */
export interface Layout {
  /** Of the run, and of its volume. */
  readonly name: string;
  readonly labels: Readonly<Record<string, string>>;
  readonly imageId: string;
  readonly runtime: string;
  readonly python: string;
  readonly interpreter: InterpreterView;
  /** On the host. */
  readonly paths: { readonly env: string; readonly bridge: string; readonly launcher: string; readonly hosts: string };
}

/** A list replaces the engine's own, so this starts with that. Of /sys it leaves the container's own cgroup. */
const MASKED = [
  ...[
    "acpi",
    "asound",
    "interrupts",
    "kcore",
    "keys",
    "latency_stats",
    "sched_debug",
    "scsi",
    "timer_list",
    "timer_stats",
  ].map((name) => `/proc/${name}`),
  ...["block", "bus", "class", "dev", "devices", "firmware", "hypervisor", "kernel", "module", "power"].map(
    (name) => `/sys/${name}`,
  ),
];

export function containerOptions(layout: Layout, role: string, memoryBytes: number): ContainerCreateOptions {
  const { name, paths, interpreter } = layout;
  const scratch = `${diskOptions(ALLOWANCES.privateDisk)},exec,mode=755,uid=${USER},gid=${USER}`;
  return {
    name: `${name}-${role}`,
    Labels: layout.labels,
    Image: layout.imageId,
    // The host's interpreter, not the environment's: no wheel has any say in the launcher.
    Entrypoint: [layout.python, "-E", "-S", "-B", "-m", "launcher"],
    WorkingDir: "/fixbond",
    Healthcheck: { Test: ["NONE"] },
    User: `${USER}:${USER}`,
    Hostname: "sandbox",
    // On top of the mode below, this keeps the host's resolv.conf out.
    NetworkDisabled: true,
    // The launcher's input ends when this process does, however that happens.
    ...{ OpenStdin: true, StdinOnce: true, AttachStdin: true, AttachStdout: true, AttachStderr: true },
    HostConfig: {
      Runtime: layout.runtime,
      NetworkMode: "none",
      IpcMode: "private",
      ReadonlyRootfs: true,
      CapDrop: ["ALL"],
      SecurityOpt: ["no-new-privileges"],
      MaskedPaths: MASKED,
      Init: false,
      Memory: memoryBytes,
      MemorySwap: memoryBytes,
      PidsLimit: ALLOWANCES.processes,
      Ulimits: Object.entries(RLIMITS).map(([key, limit]) => ({
        Name: key.replace("RLIMIT_", "").toLowerCase(),
        Soft: limit,
        Hard: limit,
      })),
      // Events name hidden tests, and an engine's log is a file.
      LogConfig: { Type: "none", Config: {} },
      Tmpfs: {
        ...Object.fromEntries(["/repo", "/run", "/dev/shm"].map((path) => [path, scratch])),
        ...Object.fromEntries(interpreter.hidden.map((path) => [path, "ro,mode=755"])),
      },
      Mounts: [
        { Type: "volume", Source: name, Target: "/tmp" },
        ...[readOnly(paths.env, "/env"), readOnly(paths.bridge, "/bridge")],
        ...[readOnly(paths.launcher, LAUNCHER_FOLDER), readOnly(paths.hosts, "/etc/hosts")],
        ...interpreter.shown.map((path) => readOnly(path, path)),
      ],
    },
  };
}

/** The run's `/tmp`. It is in memory, and is freed when the last of its containers ends. */
export function volumeOptions({ name, labels }: Layout): VolumeCreateOptions {
  const o = `${diskOptions(ALLOWANCES.sharedDisk)},mode=1777`;
  return { Name: name, Labels: labels, Driver: "local", DriverOpts: { type: "tmpfs", device: "tmpfs", o } };
}

function diskOptions({ megabytes, files }: { megabytes: number; files: number }): string {
  return `nosuid,nodev,size=${megabytes}m,nr_inodes=${files}`;
}

function readOnly(source: string, target: string): MountSettings {
  return { Type: "bind", Source: source, Target: target, ReadOnly: true };
}
