import { accessSync, constants, statSync } from "node:fs";
import { join } from "node:path";
import { findCgroups } from "../bubblewrap/cgroups/find-cgroups.js";
import { findBubblewrap, isAtLeast } from "../bubblewrap/find-bubblewrap.js";
import { requireUserNamespaces } from "../bubblewrap/user-namespaces.js";
import { examineContainer } from "../container/examine-container.js";
import { findInterpreter } from "../environment/find-interpreter.js";
import { findPip, findUv, UV_VERSION } from "../environment/get-uv.js";
import { findOnPath } from "../find-on-path.js";
import { HostError } from "../host-error.js";
import { examineMicrovm } from "../microvm/examine-microvm.js";
import { openSandbox } from "../open-sandbox.js";
import { runTool } from "../run-tool.js";
import type { SandboxName } from "../sandbox.js";
import { withLock } from "../with-lock.js";
import { trySandbox } from "./try-sandbox.js";

export interface Check {
  readonly name: string;
  /** With a warning fixbond can still judge. */
  readonly status: "ok" | "warning" | "error";
  readonly message: string;
  readonly code?: string;
  /** How to mend it. */
  readonly hint?: string;
}

type Finding = Omit<Check, "name">;

/** The checks that only one back end depends on. */
const CHECKS_OF: Readonly<Record<SandboxName, readonly string[]>> = {
  bubblewrap: ["bubblewrap", "user namespaces"],
  container: ["container"],
  microvm: ["microvm"],
};

/**
 * Checks everything that judging with one back end needs of a host. What only another needs is at most a warning.
 * It uses no network, and builds no image but that of the back end in question.
 */
export async function examineHost(openHome: () => string, wanted: SandboxName = "bubblewrap"): Promise<Check[]> {
  const checks: Check[] = [];
  const check = async (name: string, needs: string[], examine: () => Promise<Finding> | Finding): Promise<void> => {
    const unmet = checks.find((earlier) => needs.includes(earlier.name) && earlier.status === "error");
    const finding: Finding = unmet
      ? { status: "error", code: "NOT_CHECKED", message: `Not checked, because "${unmet.name}" failed.` }
      : await Promise.resolve().then(examine).catch(asFinding);
    checks.push({ name, ...finding });
  };

  await check("node", [], node);
  await check("home", [], () => dataFolder(openHome()));
  await check("bubblewrap", [], async () => ok((await findBubblewrap()).version));
  await check("user namespaces", ["bubblewrap"], async () => {
    await requireUserNamespaces(await findBubblewrap());
    return ok("allowed");
  });
  await check("cgroups", [], cgroups);
  await check("python", [], async () => {
    const { version, executable } = await findInterpreter();
    return ok(`${version} at ${executable}`);
  });
  await check("uv", ["home", "python"], () => uv(openHome()));
  await check("git", [], git);
  await check("container", ["home", "python"], async () => ok(await examineContainer(openHome())));
  await check("microvm", ["home", "python"], async () => ok(await examineMicrovm(openHome())));
  await check("trial run", ["home", ...CHECKS_OF[wanted], "python"], async () => {
    const sandbox = await openSandbox(wanted, openHome());
    const { milliseconds } = await trySandbox(sandbox, await findInterpreter(), openHome());
    return ok(`a judge and a subject ran isolated in ${milliseconds} ms, with --sandbox ${wanted}`);
  });
  const others = Object.values(CHECKS_OF).flatMap((names) => (names === CHECKS_OF[wanted] ? [] : names));
  return checks.map((each) =>
    each.status === "error" && others.includes(each.name) ? { ...each, status: "warning" } : each,
  );
}

function node(): Finding {
  const version = process.versions.node;
  if (isAtLeast(version, "20.19")) return ok(version);
  throw new HostError("NODE_TOO_OLD", `Node ${version} is too old.`, "Install Node 20.19 or newer.");
}

async function dataFolder(home: string): Promise<Finding> {
  try {
    accessSync(home, constants.R_OK | constants.W_OK | constants.X_OK);
  } catch {
    throw new HostError("HOME_UNUSABLE", `${home} is not writable.`, "Set FIXBOND_HOME to a folder of your own.");
  }
  const { mode } = await withLock(join(home, "doctor.lock"), () => statSync(home));
  if ((mode & 0o077) === 0) return ok(home);
  return warning(
    "HOME_SHARED",
    `Other users can look into ${home}, which holds secrets.`,
    `Run \`chmod 700 ${home}\`.`,
  );
}

async function cgroups(): Promise<Finding> {
  const parents = await findCgroups();
  if (parents) return ok(`version ${parents.version}`);
  return warning(
    "NO_CGROUP",
    "None is writable, so rlimits and sampling enforce the limits, and memory less exactly.",
    "With systemd, start fixbond as `systemd-run --user --scope -p Delegate=yes fixbond ...`.",
  );
}

async function uv(home: string): Promise<Finding> {
  const path = findUv(home);
  if (!path) {
    await findPip();
    return ok(`not installed yet; the first check installs uv ${UV_VERSION} into the data folder`);
  }
  const { status, stdout, stderr } = await runTool(path, ["--version"]);
  if (status === 0) return ok(`${stdout.trim().split(" ")[1]} at ${path}`);
  throw new HostError("UV_BROKEN", `${path} does not run: ${stderr.trim()}`, "Reinstall it, or remove it.");
}

async function git(): Promise<Finding> {
  const path = findOnPath("git");
  const result = path === undefined ? undefined : await runTool(path, ["--version"]);
  if (result?.status === 0) return ok(result.stdout.trim().replace("git version ", ""));
  return warning(
    "GIT_MISSING",
    "git is not on PATH. `fixbond task from-commit` and screening's diffs need it.",
    "Install the package git.",
  );
}

function ok(message: string): Finding {
  return { status: "ok", message };
}

function warning(code: string, message: string, hint: string): Finding {
  return { status: "warning", code, message, hint };
}

function asFinding(error: unknown): Finding {
  if (!(error instanceof HostError)) throw error;
  return { status: "error", code: error.code, message: error.message, hint: error.hint };
}
