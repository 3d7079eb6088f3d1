import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { cacheKey } from "../../environment/cache-key.js";
import { cachedRecord } from "../../environment/cached-record.js";
import { findInterpreter } from "../../environment/find-interpreter.js";
import { HostError } from "../../host-error.js";
import { packageRoot } from "../../package-root.js";
import { runTool } from "../../run-tool.js";
import type { Guest } from "../image/build-guest.js";
import type { MicrovmContext } from "../microvm-context.js";
import type { MicrovmSettings } from "../settings.js";
import { KVM } from "./confinement.js";
import type { Engine } from "./machine.js";
import { trialBoot } from "./trial-boot.js";

/** With KVM a guest boots in about a second. On some nested hosts the device opens, and the guest never does. */
const KVM_TRIAL_MS = 10_000;
/** A busy host can fail the trial, so a failure is not believed for ever. */
const FAILURE_STANDS_MS = 86_400_000;

export interface ChosenEngine extends Engine {
  /** Why KVM is not used, if it is not. */
  readonly withoutKvm: string | null;
}

/** KVM if a trial boot works, and else emulation. The answer stands until the host, QEMU or the guest changes. */
export async function chooseEngine(
  wanted: MicrovmSettings["accelerator"],
  guest: Guest,
  context: MicrovmContext,
): Promise<ChosenEngine> {
  const { home, parts, signal } = context;
  const { mode, uid, gid } = statSync(KVM, { throwIfNoEntry: false }) ?? {};
  const boot = readFileSync("/proc/sys/kernel/random/boot_id", "utf8");
  const circumstances = cacheKey(boot, mode, uid, gid, process.getgroups?.(), parts.qemu, guest.digest);
  const tryKvm = async (): Promise<string | null> => {
    if (wanted === "tcg") return "FIXBOND_MICROVM_ACCELERATOR is tcg";
    if (!existsSync(KVM)) return `there is no ${KVM}`;
    return trialBoot({ accelerator: "kvm", tscKhz: 0 }, guest, KVM_TRIAL_MS, context);
  };
  const { engine } = await cachedRecord<{ circumstances: string; at: number; engine: ChosenEngine }>({
    path: join(home, "guests", `engine-${wanted}.json`),
    isCurrent: (known) =>
      known.circumstances === circumstances &&
      (known.engine.accelerator === "kvm" || Date.now() - known.at < FAILURE_STANDS_MS),
    async make() {
      const withoutKvm = await tryKvm();
      if (withoutKvm !== null && wanted === "kvm") {
        const hint = `Let QEMU's user open ${KVM} (see docs/microvm.md), or unset FIXBOND_MICROVM_ACCELERATOR.`;
        throw new HostError("KVM_UNAVAILABLE", `KVM does not work here: ${withoutKvm}`, hint);
      }
      const engine: Engine =
        withoutKvm === null ? { accelerator: "kvm", tscKhz: 0 } : { accelerator: "tcg", tscKhz: await tscKhz(signal) };
      return { circumstances, at: Date.now(), engine: { ...engine, withoutKvm } };
    },
    signal,
  });
  return engine;
}

/** To the nearest MHz, so that measuring again keeps the snapshots valid. */
async function tscKhz(signal: AbortSignal | undefined): Promise<number> {
  const { executable } = await findInterpreter(undefined, signal);
  const script = join(packageRoot, "sandbox/microvm/qemu/tsc_rate.py");
  const { stdout, stderr } = await runTool(executable, ["-I", "-S", script], { signal });
  if (Number(stdout) > 0) return Math.round(Number(stdout) / 1000) * 1000;
  const message = `${executable} could not measure the processor's clock: ${stderr.trim()}`;
  throw new HostError("PYTHON_BROKEN", message, "Python needs its ctypes module.");
}
