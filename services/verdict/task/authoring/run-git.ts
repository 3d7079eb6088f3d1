import { spawn, spawnSync } from "node:child_process";
import { dirname, resolve } from "node:path";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { HostError } from "../../../../sandbox/host-error.js";
import { TREE_LIMITS } from "../../tree/limits.js";

const SETTINGS = ["-c", "core.fsmonitor=", "-c", "core.hooksPath=/dev/null"];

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
  const options = { env: environment(folder, extraEnv), input, maxBuffer: 2 * TREE_LIMITS.bytes };
  const { status, stdout, stderr, error } = spawnSync("git", ["-C", folder, ...SETTINGS, ...args], options);
  if (error && status === null) throw missing(error);
  return resultOf(status, stdout, stderr);
}

/** The same, for a process that has others to serve meanwhile. */
export async function runGitAsync(
  folder: string,
  args: readonly string[],
  input: readonly Buffer[],
  extraEnv: NodeJS.ProcessEnv,
): Promise<GitResult> {
  const child = spawn("git", ["-C", folder, ...SETTINGS, ...args], { env: environment(folder, extraEnv) });
  const ended = new Promise<number | null>((done, fail) =>
    child.on("close", done).on("error", (error) => fail(missing(error))),
  );
  // If git stops reading, its status says why.
  Readable.from(input).pipe(child.stdin.on("error", () => undefined));
  return resultOf(...(await Promise.all([ended, buffer(child.stdout), buffer(child.stderr)])));
}

function environment(folder: string, extraEnv: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  // The user's settings files stay in force, because they say which repositories are trusted.
  const inherited = Object.entries(process.env).filter(([name]) => !/^GIT_(?!CONFIG_|EXEC_PATH$)/.test(name));
  return {
    ...Object.fromEntries(inherited),
    GIT_CEILING_DIRECTORIES: dirname(resolve(folder)),
    GIT_ALLOW_PROTOCOL: "none",
    GIT_NO_REPLACE_OBJECTS: "1",
    LC_ALL: "C",
    ...extraEnv,
  };
}

function missing(cause: Error): HostError {
  const hint = "Install git with the system's package manager.";
  return new HostError("GIT_MISSING", `git could not be run: ${cause.message}`, hint, { cause });
}

function resultOf(status: number | null, output: Buffer, stderr: Buffer): GitResult {
  const complaint = stderr.toString().trim();
  return { ok: status === 0, output, complaint: complaint.replace(/^fatal: /, "") };
}
