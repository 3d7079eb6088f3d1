import type { Guest } from "../image/build-guest.js";
import type { MicrovmContext } from "../microvm-context.js";
import type { Engine } from "./machine.js";
import { startQemu } from "./start-qemu.js";

/** What init.sh prints. */
const BOOTED = "fixbond: booted";

/** Boots the guest as far as its first process. Resolves to null if that worked, and else to what went wrong. */
export async function trialBoot(
  engine: Engine,
  guest: Guest,
  milliseconds: number,
  { parts, signal }: MicrovmContext,
): Promise<string | null> {
  signal?.throwIfAborted();
  const qemu = startQemu(parts, {
    machine: { ...engine, memoryMb: 256, guest: guest.folder },
    purpose: "trial",
    disks: [],
  });
  let outcome: string | null | undefined;
  const end = (found: string | null): void => {
    if (outcome === undefined) outcome = found;
    qemu.kill();
  };
  let printed = "";
  qemu.console.on("data", (text: string) => (printed += text).includes(BOOTED) && end(null));
  const timer = setTimeout(end, milliseconds, `a trial guest did not boot in ${milliseconds / 1000} s`);
  signal?.addEventListener("abort", qemu.kill);
  const { account } = await qemu.ended;
  clearTimeout(timer);
  signal?.removeEventListener("abort", qemu.kill);
  signal?.throwIfAborted();
  return outcome === undefined ? account.replaceAll("\n", " ") : outcome;
}
