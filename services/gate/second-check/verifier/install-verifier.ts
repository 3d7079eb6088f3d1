import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { buildEnvironment } from "../../../../sandbox/environment/build-environment.js";
import type { EnvironmentContext } from "../../../../sandbox/environment/environment-context.js";
import { findInterpreter } from "../../../../sandbox/environment/find-interpreter.js";
import { parsePins } from "../../../../sandbox/environment/requirements.js";
import { keepMarked } from "../../../../sandbox/mark-used.js";
import { packageRoot } from "../../../../sandbox/package-root.js";
import type { Command } from "./line-process.js";

const REQUIREMENTS = join(packageRoot, "services/gate/second-check/verifier/requirements.txt");

/** Builds the verifier's environment from the pinned wheels, unless the data folder has it already. */
export async function installVerifier(context: EnvironmentContext): Promise<{ command: Command; folder: string }> {
  const { version } = await findInterpreter(undefined, context.signal);
  const lock = { python: version, packages: parsePins(readFileSync(REQUIREMENTS, "utf8")) };
  const { folder } = await buildEnvironment({ ...context, home: resolve(context.home), lock });
  keepMarked(folder);
  const command = {
    file: join(folder, "bin/python"),
    args: ["-s", "-B", "-m", "fixbond_verify.second_check"],
    // It gets none of the service's secrets. Some builds of Python find their own library only by this variable.
    env: { PYTHONPATH: join(packageRoot, "verifier-py"), LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH },
  };
  return { command, folder };
}
