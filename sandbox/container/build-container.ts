import { trySandbox } from "../doctor/try-sandbox.js";
import type { EnvironmentContext } from "../environment/environment-context.js";
import { findInterpreter } from "../environment/find-interpreter.js";
import type { SandboxDescription } from "../sandbox.js";
import { openContainer } from "./open-container.js";

export interface BuiltContainer extends SandboxDescription {
  readonly folder: string;
  readonly summary: string;
}

/** Builds whatever is not cached, and runs a real judge and subject in containers. */
export async function buildContainer({ home, ...options }: EnvironmentContext): Promise<BuiltContainer> {
  const sandbox = await openContainer(home, options);
  const { description, image } = sandbox;
  const { signal } = options;
  const interpreter = await findInterpreter(undefined, signal);
  await trySandbox({ description, run: (request) => sandbox.run({ ...request, signal }) }, interpreter, home);
  return { ...description, folder: image.folder, summary: `${description.version}, with ${description.runtime}` };
}
