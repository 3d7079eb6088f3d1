import { existsSync } from "node:fs";
import { programsOf, resultOf } from "../bubblewrap/run-programs.js";
import { systemView } from "../bubblewrap/system-view.js";
import type { EnvironmentContext } from "../environment/environment-context.js";
import type { Interpreter } from "../environment/python-environment.js";
import { keepMarked } from "../mark-used.js";
import type { Limits, RunRequest, RunResult, Sandbox } from "../sandbox.js";
import { attend } from "./attend.js";
import { findParts } from "./find-parts.js";
import { hostPace } from "./host-pace.js";
import { buildGuest, type Guest } from "./image/build-guest.js";
import { environmentDisk } from "./image/environment-disk.js";
import { pythonDisk } from "./image/python-disk.js";
import { guestMemoryMb, ordersFor } from "./orders.js";
import { chooseEngine, type ChosenEngine } from "./qemu/choose-engine.js";
import type { Machine } from "./qemu/machine.js";
import { startQemu } from "./qemu/start-qemu.js";
import { readMicrovmSettings } from "./settings.js";
import { type BootedSnapshot, bootedSnapshot } from "./snapshots/booted-snapshot.js";
import { loadedSnapshot } from "./snapshots/loaded-snapshot.js";

export interface Microvm extends Sandbox {
  readonly guest: Guest;
  readonly engine: ChosenEngine;
  slowdown: NonNullable<Sandbox["slowdown"]>;
}

/** Builds the guest on first use. Throws a HostError if a part is missing. */
export async function openMicrovm(home: string, options: Omit<EnvironmentContext, "home"> = {}): Promise<Microvm> {
  const settings = readMicrovmSettings();
  const parts = await findParts(settings);
  const context = { ...options, home, parts };
  const guest = await buildGuest(context);
  keepMarked(guest.folder);
  const engine = await chooseEngine(settings.accelerator, guest, context);

  const machineFor = (limits: Pick<Limits, "memoryMb">): Machine => ({
    ...engine,
    memoryMb: guestMemoryMb(limits),
    guest: guest.folder,
  });
  const boot = async (machine: Machine, interpreter: Interpreter, signal?: AbortSignal): Promise<BootedSnapshot> =>
    bootedSnapshot(machine, await pythonDisk(interpreter, { ...context, signal }), { ...context, signal });

  async function run(request: RunRequest): Promise<RunResult> {
    const { environment, limits, signal } = request;
    const { interpreter, folder } = environment;
    signal?.throwIfAborted();
    if (!existsSync(folder)) {
      return resultOf({ report: `the environment ${folder} is missing`, memory: [], cutOff: undefined }, 0);
    }
    // The guest has what it has of the host's files at the host's paths.
    const inner = systemView(interpreter, home).inner.map((word) => (word === "--ro-bind" ? "--ro-bind-try" : word));
    const folders = { env: folder, bridge: "", supervisor: "" };
    const layout = {
      bubblewrap: parts.bubblewrap,
      system: { outer: [], inner },
      python: interpreter.executable,
      folders,
    };
    const participants = programsOf(request);
    const machine = machineFor(limits);
    const { state, disks } = await boot(machine, interpreter, signal);
    const all = [...disks, await environmentDisk(environment, { ...context, signal })];
    const launch = { machine, purpose: "run", disks: all, restore: state } as const;
    const loaded = await loadedSnapshot(launch, layout, participants, { ...context, signal });
    const qemu = startQemu(parts, { ...launch, restore: loaded ?? state });
    const errand = { ...request, programs: participants.length, orders: () => ordersFor(layout, participants) };
    const { milliseconds, idleMilliseconds = 0, ...record } = await attend(qemu, errand);
    return { ...resultOf(record, milliseconds), idleMilliseconds };
  }

  const hostPaces = new Map<string, number>();
  const slowdown: Microvm["slowdown"] = async ({ environment: { interpreter }, limits, signal }) => {
    const { paceNanoseconds } = await boot(machineFor(limits), interpreter, signal);
    const here = hostPaces.get(interpreter.executable) ?? (await hostPace(interpreter, signal));
    hostPaces.set(interpreter.executable, here);
    return Math.max(1, paceNanoseconds / here);
  };

  return {
    description: {
      name: "microvm",
      version: `QEMU ${parts.qemu.version}, Linux ${parts.kernel.release}`,
      limitedBy: "cgroup-v2",
      image: guest.digest,
      accelerator: engine.accelerator,
    },
    guest,
    engine,
    run,
    slowdown,
  };
}
