import { release } from "node:os";
import { join } from "node:path";
import { bridgeSource } from "../bridge-source.js";
import { HostError } from "../host-error.js";
import { markUsed } from "../mark-used.js";
import { packageRoot } from "../package-root.js";
import { compiledCopy, readPythonSource } from "../python-source.js";
import type { RunRequest, RunResult, Sandbox } from "../sandbox.js";
import { findCgroups } from "./cgroups/find-cgroups.js";
import type { CgroupParents } from "./cgroups/own-cgroups.js";
import { findBubblewrap, isAtLeast } from "./find-bubblewrap.js";
import { openNurseries } from "./forking/open-nurseries.js";
import { SUPERVISOR_FOLDER } from "./plan.js";
import { runPrograms } from "./run-programs.js";
import { systemView } from "./system-view.js";
import { requireUserNamespaces } from "./user-namespaces.js";

/** Throws a HostError unless this host can isolate a program and enforce every limit. */
export async function openBubblewrap(
  home: string,
  cgroups: () => Promise<CgroupParents | undefined> = findCgroups,
): Promise<Sandbox> {
  const bubblewrap = await findBubblewrap();
  await requireUserNamespaces(bubblewrap);
  const parents = await cgroups();
  if (!parents) requireSeparateProcessCounts();
  const supervisorSource = readPythonSource(join(packageRoot, "sandbox/bubblewrap/supervisor"));
  const runForked = openNurseries(home, parents);

  async function run(request: RunRequest): Promise<RunResult> {
    const { interpreter, folder: env } = request.environment;
    markUsed(env);
    const copy = { home, interpreter, signal: request.signal };
    const [bridge, supervisor] = await Promise.all([
      compiledCopy(bridgeSource(), { ...copy, mountPoint: "/bridge" }),
      compiledCopy(supervisorSource, { ...copy, mountPoint: SUPERVISOR_FOLDER }),
    ]);
    const system = systemView(interpreter, home);
    const layout = { bubblewrap, system, python: interpreter.executable, folders: { env, bridge, supervisor } };
    return (await runForked(layout, request)) ?? runPrograms(layout, parents, request);
  }

  const limitedBy = parents ? (`cgroup-v${parents.version}` as const) : "rlimit";
  return { description: { name: "bubblewrap", version: bubblewrap.version, limitedBy }, run };
}

/** Older kernels count all of a user's processes against RLIMIT_NPROC, so one run could starve another. */
function requireSeparateProcessCounts(): void {
  if (isAtLeast(release(), "5.14")) return;
  throw new HostError(
    "LIMITS_UNAVAILABLE",
    `No cgroup is writable, and Linux ${release()} cannot limit a sandbox's processes without one.`,
    "Use Linux 5.14 or newer, or give fixbond a cgroup of its own.",
  );
}
