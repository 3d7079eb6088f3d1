import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Layout } from "../../bubblewrap/plan.js";
import { buildOnce } from "../../build-once.js";
import { cacheKey } from "../../environment/cache-key.js";
import { HostError } from "../../host-error.js";
import { packageRoot } from "../../package-root.js";
import { isPreloadable } from "../../surroundings.js";
import type { MicrovmContext } from "../microvm-context.js";
import { guestPlan, type GuestProgram, ordersFor } from "../orders.js";
import { saveGuest } from "../qemu/save-guest.js";
import { type Launch, startQemu } from "../qemu/start-qemu.js";

/** What agent/channel.py says once the programs have loaded. */
const HOLDING = "holding";

/** Snapshots that this process could not make. */
const unfit = new Set<string>();

/**
 * A guest whose programs have loaded their modules in their sandboxes, and have been sent no input. That is most of an
 * emulated run. Resolves to undefined if they must start from `launch`, the booted guest, where they are isolated alike.
 */
export async function loadedSnapshot(
  launch: Launch,
  layout: Layout,
  programs: readonly GuestProgram[],
  { home, parts, signal }: MicrovmContext,
): Promise<string | undefined> {
  if (!programs.every(isPreloadable)) return undefined;
  const source = readFileSync(join(packageRoot, "sandbox/microvm/snapshots/held_program.py"), "utf8");
  const held = programs.map((program) => ({
    ...program,
    args: ["-c", source, program.preload ?? "", ...program.args],
    input: new Uint8Array(),
  }));
  const packed = launch.disks.map((disk) => statSync(disk).mtimeMs);
  const folder = join(home, "snapshots", cacheKey(launch, packed, guestPlan(layout, held)));
  if (unfit.has(folder)) return undefined;

  const build = async (draft: string): Promise<void> => {
    const qemu = startQemu(parts, { ...launch, purpose: "snapshot", save: join(draft, "state") });
    let ordered = false;
    const isRipe = (greeting: string): boolean => {
      if (!ordered) for (const part of ordersFor(layout, held, true)) qemu.channel.write(part);
      ordered = true;
      return greeting === HOLDING;
    };
    await saveGuest(qemu, isRipe, signal);
  };
  try {
    await buildOnce(folder, build, signal);
    return join(folder, "state");
  } catch (error) {
    if (!(error instanceof HostError)) throw error;
    unfit.add(folder);
    return undefined;
  }
}
