import { type ChildProcess, spawn } from "node:child_process";
import { join } from "node:path";
import { inject } from "vitest";
import { packageRoot } from "../../sandbox/package-root.js";

export interface Ended {
  readonly status: number | null;
  readonly signal: NodeJS.Signals | null;
  readonly stdout: string;
  readonly stderr: string;
}

interface Options {
  readonly cwd?: string;
  readonly env?: NodeJS.ProcessEnv;
  readonly input?: string | Buffer;
  readonly onStdout?: (soFar: string, child: ChildProcess) => void;
  readonly onStderr?: (soFar: string, child: ChildProcess) => void;
}

/** Runs a program with the tests' shared data folder. */
export function command(file: string, args: readonly string[], options: Options = {}): Promise<Ended> {
  const env = { ...process.env, FIXBOND_HOME: inject("home"), ...options.env };
  const child = spawn(file, args, { cwd: options.cwd, env });
  let [stdout, stderr] = ["", ""];
  child.stdout.on("data", (chunk) => {
    stdout += chunk;
    options.onStdout?.(stdout, child);
  });
  child.stderr.on("data", (chunk) => {
    stderr += chunk;
    options.onStderr?.(stderr, child);
  });
  child.stdin.on("error", () => undefined).end(options.input);
  return new Promise((resolve, reject) => {
    child.on("error", reject).on("close", (status, signal) => resolve({ status, signal, stdout, stderr }));
  });
}

export const CLI = join(packageRoot, "dist/cli.js");

export function fixbond(args: readonly string[], options?: Options): Promise<Ended> {
  return command(process.execPath, [CLI, ...args], options);
}

export function examplePatch(name: string): string {
  return join(packageRoot, "examples/patches", `${name}.patch`);
}
