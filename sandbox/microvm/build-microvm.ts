import { trySandbox } from "../doctor/try-sandbox.js";
import type { EnvironmentContext } from "../environment/environment-context.js";
import { findInterpreter } from "../environment/find-interpreter.js";
import type { SandboxDescription } from "../sandbox.js";
import { openMicrovm } from "./open-microvm.js";

export interface BuiltMicrovm extends SandboxDescription {
  readonly folder: string;
  /** Why KVM is not used, if it is not. */
  readonly withoutKvm: string | null;
  readonly summary: string;
}

/** Builds whatever is not cached, and runs a real judge and subject in the guest. */
export async function buildMicrovm({ home, ...options }: EnvironmentContext): Promise<BuiltMicrovm> {
  const microvm = await openMicrovm(home, options);
  const { description, guest, engine } = microvm;
  const { signal } = options;
  const interpreter = await findInterpreter(undefined, signal);
  await trySandbox({ description, run: (request) => microvm.run({ ...request, signal }) }, interpreter, home);
  const { withoutKvm } = engine;
  const accelerator = withoutKvm === null ? "with KVM" : `emulated in software, not with KVM (${withoutKvm})`;
  return { ...description, folder: guest.folder, withoutKvm, summary: `${description.version}, ${accelerator}` };
}
