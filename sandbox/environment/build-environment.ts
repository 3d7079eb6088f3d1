import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { buildOnce } from "../build-once.js";
import { HostError } from "../host-error.js";
import { markUsed } from "../mark-used.js";
import { cacheKey } from "./cache-key.js";
import { cachedRecord } from "./cached-record.js";
import { compileBytecode } from "./compile-bytecode.js";
import type { EnvironmentContext } from "./environment-context.js";
import { findInterpreter, stillInstalled } from "./find-interpreter.js";
import { getUv } from "./get-uv.js";
import { makeVirtual } from "./make-virtual.js";
import type { EnvironmentLock, Interpreter, PythonEnvironment } from "./python-environment.js";
import { pinLines } from "./requirements.js";
import { runUv } from "./run-uv.js";

export interface BuildRequest extends EnvironmentContext {
  readonly lock: EnvironmentLock;
}

/** Installs exactly what the lock names, once. Later calls read one small file. */
export async function buildEnvironment(request: BuildRequest): Promise<PythonEnvironment> {
  const { home, lock, signal } = request;
  const pins = pinLines(lock);
  const key = cacheKey(lock.python, pins);
  // A folder is tied to its interpreter, so that an upgrade never changes one that a run has mounted.
  const folderFor = ({ executable, stamp }: Interpreter): string =>
    join(home, "environments", cacheKey(key, executable, stamp));
  const interpreter = await cachedRecord<Interpreter>({
    path: join(home, "environments", `${key}.json`),
    isCurrent: (recorded) => stillInstalled(recorded) && markUsed(folderFor(recorded)),
    make: async () => {
      const found = await findInterpreter(lock.python, signal);
      await buildOnce(folderFor(found), (draft) => install(draft, found, pins, request), signal);
      return found;
    },
    signal,
  });
  return { lock, folder: folderFor(interpreter), interpreter };
}

/** Only the host's interpreter runs here. The folder's own would run the wheels' .pth files. */
async function install(
  folder: string,
  interpreter: Interpreter,
  pins: readonly string[],
  context: EnvironmentContext,
): Promise<void> {
  const uv = await getUv(context);
  context.onProgress?.(`Installing ${pins.length} packages for Python ${interpreter.version}`);
  mkdirSync(join(folder, "lib"));
  symlinkSync("lib", join(folder, "lib64"));
  const args = ["install", "-r", "-", "--prefix", folder, "--require-hashes", "--no-deps", "--link-mode", "copy"];
  const { status, stderr } = await runUv({ uv, interpreter, args, requirements: pins }, context);
  if (status !== 0) {
    throw new HostError(
      "ENVIRONMENT_UNBUILDABLE",
      `The locked packages could not be installed for Python ${interpreter.version} on ${process.arch}: ${stderr}`,
      "Check the network and the index settings. A lock from another kind of host may have no wheels for this one.",
    );
  }
  makeVirtual(folder, interpreter);
  context.onProgress?.("Compiling the packages");
  await compileBytecode(interpreter, join(folder, "lib"), "/env/lib", context.signal);
}
