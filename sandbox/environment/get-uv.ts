import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { buildOnce } from "../build-once.js";
import { findOnPath } from "../find-on-path.js";
import { HostError } from "../host-error.js";
import { packageRoot } from "../package-root.js";
import { runTool } from "../run-tool.js";
import { hostInterpreters, minorVersion } from "./find-interpreter.js";
import type { EnvironmentContext } from "./environment-context.js";

/** As in uv-requirement.txt, which has the digests of its wheels. */
export const UV_VERSION = "0.13.15";

function ownFolder(home: string): string {
  return join(home, "tools", `uv-${UV_VERSION}`);
}

/** The uv on PATH, or the one that fixbond installed earlier. */
export function findUv(home: string): string | undefined {
  const own = join(ownFolder(home), "bin/uv");
  return existsSync(own) ? own : findOnPath("uv");
}

export async function getUv({ home, onProgress, signal }: EnvironmentContext): Promise<string> {
  const found = findUv(home);
  if (found) return found;
  const install = async (draft: string): Promise<void> => {
    onProgress?.(`Installing uv ${UV_VERSION}`);
    const [python, ...pip] = await findPip(signal);
    const pinned = ["--require-hashes", "-r", join(packageRoot, "sandbox/environment/uv-requirement.txt")];
    const plain = ["--quiet", "--no-input", "--no-deps", "--no-compile", "--no-user", "--disable-pip-version-check"];
    const args = [...pip, "install", ...plain, "--only-binary", ":all:", "--target", draft, ...pinned];
    const { UV_DEFAULT_INDEX, UV_INDEX_URL } = process.env;
    const env = { PIP_INDEX_URL: UV_DEFAULT_INDEX || UV_INDEX_URL, ...process.env, PIP_REQUIRE_VIRTUALENV: "0" };
    const { status, stderr } = await runTool(python, args, { env, signal });
    if (status === 0) return;
    const cause = stderr.trim().split("\n").slice(-3).join("\n");
    const hint = "Check the network and pip's index settings, or put uv on PATH.";
    throw new HostError("UV_MISSING", `pip could not install uv ${UV_VERSION}: ${cause}`, hint);
  };
  await buildOnce(ownFolder(home), install, signal);
  return join(ownFolder(home), "bin/uv");
}

/** A command that runs pip: an installed one, or the wheel that Python keeps for making virtual environments. */
export async function findPip(signal?: AbortSignal): Promise<[string, ...string[]]> {
  for await (const { executable, sitePackages, libraries, version } of hostInterpreters(undefined, signal)) {
    if (sitePackages.some((folder) => existsSync(join(folder, "pip")))) return [executable, "-I", "-m", "pip"];
    const bundled = libraries.map((folder) => join(folder, `python${minorVersion(version)}/ensurepip/_bundled`));
    for (const folder of [...bundled, "/usr/share/python-wheels"].filter((path) => existsSync(path))) {
      const wheel = readdirSync(folder).find((name) => /^pip-.*\.whl$/.test(name));
      if (wheel) return [executable, "-I", join(folder, wheel, "pip")];
    }
  }
  const hint = "Put uv on PATH, or install pip (the package python3-pip on most systems).";
  throw new HostError("UV_MISSING", "This host has neither uv, nor pip to install it with.", hint);
}
