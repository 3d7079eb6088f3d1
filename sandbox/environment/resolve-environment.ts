import { join } from "node:path";
import { HostError } from "../host-error.js";
import { cacheKey } from "./cache-key.js";
import { cachedRecord } from "./cached-record.js";
import type { EnvironmentContext } from "./environment-context.js";
import { findInterpreter, OLDEST_MINOR, stillInstalled } from "./find-interpreter.js";
import { getUv } from "./get-uv.js";
import type { EnvironmentLock, Interpreter } from "./python-environment.js";
import { RequirementError } from "./requirement-error.js";
import { completeRequirements, parsePins } from "./requirements.js";
import { runUv } from "./run-uv.js";

export interface ResolveRequest extends EnvironmentContext {
  /** Such as `3.11`. Left out, the host's first suitable interpreter is used. */
  readonly python?: string | undefined;
  readonly requirements: readonly string[];
}

interface Resolution {
  readonly interpreter: Interpreter;
  readonly lock: EnvironmentLock;
}

/** uv words an index that it could not read like one that lacks the package. These tell the two apart. */
const INDEX_TROUBLE =
  /Because pytest was not found|network was disabled|could not be queried|authentication credentials|\b40[13] [A-Z]/;

/** Chooses a version of every package. The same request gets the same lock for as long as the home keeps it. */
export async function resolveEnvironment(request: ResolveRequest): Promise<EnvironmentLock> {
  const { home, python, signal } = request;
  checkPython(python);
  const requirements = completeRequirements(request.requirements);
  const { lock } = await cachedRecord<Resolution>({
    path: join(home, "resolutions", `${cacheKey(python, requirements)}.json`),
    isCurrent: ({ interpreter }) => stillInstalled(interpreter),
    make: () => resolve(requirements, request),
    signal,
  });
  return lock;
}

function checkPython(python: string | undefined): void {
  if (python === undefined || Number(/^3\.(\d+)(\.\d+)?$/.exec(python)?.[1]) >= OLDEST_MINOR) return;
  throw new RequirementError(`Python "${python}" is not supported: name a version from 3.${OLDEST_MINOR} on.`);
}

async function resolve(requirements: readonly string[], request: ResolveRequest): Promise<Resolution> {
  const interpreter = await findInterpreter(request.python, request.signal);
  const uv = await getUv(request);
  request.onProgress?.(`Resolving ${requirements.join(", ")} for Python ${interpreter.version}`);
  const args = ["compile", "-", "--generate-hashes", "--no-header", "--no-annotate"];
  const { status, stdout, stderr } = await runUv({ uv, interpreter, args, requirements }, request);
  if (status === 0) return { interpreter, lock: { python: interpreter.version, packages: parsePins(stdout) } };
  if (/No solution found|Couldn't parse requirement|URL dependenc/.test(stderr) && !INDEX_TROUBLE.test(stderr)) {
    throw new RequirementError(
      `The requirements cannot be met with wheels for Python ${interpreter.version}. ${stderr}`,
    );
  }
  const hint = "Check the network, and the index and certificate settings of uv or pip. Then try again.";
  throw new HostError("INDEX_UNREACHABLE", `uv could not resolve the requirements: ${stderr}`, hint);
}
