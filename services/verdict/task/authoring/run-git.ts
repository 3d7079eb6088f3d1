import { spawnSync } from "node:child_process";
import { dirname, resolve } from "node:path";
import { HostError } from "../../../../sandbox/host-error.js";
import { TREE_LIMITS } from "../../tree/limits.js";

export interface GitResult {
  readonly ok: boolean;
  readonly output: Buffer;
  readonly complaint: string;
}

/**
 * Runs git on exactly the repository at `folder`: never one above it, nor one that the environment names.
 * Callers use only commands whose output no setting changes. Nothing is fetched, and no hook or monitor runs.
 */
export function runGit(
  folder: string,
  args: readonly string[],
  input?: Buffer,
  extraEnv: NodeJS.ProcessEnv = {},
): GitResult {
  // The user's settings files stay in force, because they say which repositories are trusted.
  const inherited = Object.entries(process.env).filter(([name]) => !/^GIT_(?!CONFIG_|EXEC_PATH$)/.test(name));
  const env = {
    ...Object.fromEntries(inherited),
    GIT_CEILING_DIRECTORIES: dirname(resolve(folder)),
    GIT_ALLOW_PROTOCOL: "none",
    GIT_NO_REPLACE_OBJECTS: "1",
    LC_ALL: "C",
    ...extraEnv,
  };
  const settings = ["-c", "core.fsmonitor=", "-c", "core.hooksPath=/dev/null"];
  const { status, stdout, stderr, error } = spawnSync("git", ["-C", folder, ...settings, ...args], {
    env,
    input,
    maxBuffer: 2 * TREE_LIMITS.bytes,
  });
  if (error && status === null) {
    const hint = "Install git with the system's package manager.";
    throw new HostError("GIT_MISSING", `git could not be run: ${error.message}`, hint, { cause: error });
  }
  return {
    ok: status === 0,
    output: stdout,
    complaint: stderr
      .toString()
      .trim()
      .replace(/^fatal: /, ""),
  };
}
