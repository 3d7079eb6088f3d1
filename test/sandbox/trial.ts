import { mkdtempSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { openBubblewrap } from "../../sandbox/bubblewrap/open-bubblewrap.js";
import { findInterpreter } from "../../sandbox/environment/find-interpreter.js";
import { makeVirtual } from "../../sandbox/environment/make-virtual.js";
import type { PythonEnvironment } from "../../sandbox/environment/python-environment.js";
import { makeReadable } from "../../sandbox/make-readable.js";
import { packageRoot } from "../../sandbox/package-root.js";
import type { Limits, Program, RunRequest, RunResult, Sandbox, SandboxDescription } from "../../sandbox/sandbox.js";

/** One of the files in programs/. */
export function program(name: string, ...args: string[]): Program {
  const source = readFileSync(join(packageRoot, "test/sandbox/programs", `${name}.py`), "utf8");
  return { args: ["-c", source, ...args], input: new Uint8Array() };
}

export type Trial = Pick<RunRequest, "judge"> & Partial<Omit<RunRequest, "limits"> & Limits>;
export type Outcome = RunResult & { events: string[]; limitedBy: SandboxDescription["limitedBy"] };
export type Runner = (trial: Trial) => Promise<Outcome>;

export async function openRunner(home: string, { cgroups = true } = {}): Promise<Runner> {
  return runnerOn(await openBubblewrap(home, cgroups ? undefined : async () => undefined), home);
}

/** Runs trials in real sandboxes, by default in an environment without packages. */
export async function runnerOn(sandbox: Sandbox, home: string): Promise<Runner> {
  const interpreter = await findInterpreter();
  const folder = mkdtempSync(join(home, "bare-"));
  makeVirtual(folder, interpreter);
  makeReadable(folder);
  const environment: PythonEnvironment = { lock: { python: interpreter.version, packages: [] }, folder, interpreter };
  return async ({ seconds = 100, memoryMb = 1024, onEvent, ...rest }) => {
    const events: string[] = [];
    const listen = (line: string): void => {
      events.push(line);
      onEvent?.(line);
    };
    const result = await sandbox.run({ environment, limits: { seconds, memoryMb }, onEvent: listen, ...rest });
    return { ...result, events, limitedBy: sandbox.description.limitedBy };
  };
}
