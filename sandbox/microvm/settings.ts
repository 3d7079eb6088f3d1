import { isAbsolute } from "node:path";
import { HostError } from "../host-error.js";

export type Accelerator = "kvm" | "tcg";

export interface MicrovmSettings {
  /** A folder that holds `boot` and `lib/modules`, as an unpacked kernel package does. */
  readonly kernel: string | undefined;
  readonly accelerator: Accelerator | "auto";
}

export function readMicrovmSettings(env: NodeJS.ProcessEnv = process.env): MicrovmSettings {
  const kernel = env.FIXBOND_MICROVM_KERNEL?.trim() || undefined;
  const accelerator = env.FIXBOND_MICROVM_ACCELERATOR?.trim() || "auto";
  if (kernel !== undefined && !isAbsolute(kernel)) throw invalid("KERNEL", kernel, "an absolute path");
  if (accelerator !== "auto" && accelerator !== "kvm" && accelerator !== "tcg") {
    throw invalid("ACCELERATOR", accelerator, "auto, kvm or tcg");
  }
  return { kernel, accelerator };
}

function invalid(name: string, value: string, wanted: string): HostError {
  const message = `FIXBOND_MICROVM_${name} is ${JSON.stringify(value)}.`;
  return new HostError("SETTING_INVALID", message, `Set it to ${wanted}, or unset it.`);
}
