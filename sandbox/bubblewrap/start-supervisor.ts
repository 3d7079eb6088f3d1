import { type ChildProcess, spawn } from "node:child_process";
import { closeSync, openSync } from "node:fs";
import type { Duplex } from "node:stream";
import { type Layout, outerArguments } from "./plan.js";

/** The host's end of one run's supervisor. */
export interface Supervisor {
  /** By descriptor. A file has none. */
  readonly streams: readonly (Duplex | null | undefined)[];
  /** Resolves once every process of the run has gone, to what little is known of how. */
  readonly ended: Promise<string>;
  kill(): void;
}

/** For each of the supervisor's descriptors, `files` has a file to open for writing, or null for a stream. */
export type StartSupervisor = (files: readonly (string | null)[]) => Supervisor;

/** Starts supervisors that each have an outer sandbox of their own. */
export function inOwnSandbox(layout: Layout): StartSupervisor {
  return (files) => {
    const stdio: ("pipe" | number)[] = [];
    try {
      for (const file of files) stdio.push(file === null ? "pipe" : openSync(file, "w"));
      const child = spawnOuter(layout, outerArguments(layout), stdio);
      const ended = new Promise<string>((resolve) => {
        child.on("error", (error) => resolve(`the sandbox failed: ${error.message}`));
        child.on("close", (status, signal) => resolve(`the sandbox was killed from outside (${signal ?? status})`));
      });
      return { streams: child.stdio as (Duplex | null)[], ended, kill: () => void child.kill("SIGKILL") };
    } finally {
      for (const source of stdio) if (source !== "pipe") closeSync(source);
    }
  };
}

/** In a session of its own, so that Ctrl-C reaches only fixbond, which then ends its runs in order. */
export function spawnOuter({ bubblewrap }: Layout, args: readonly string[], stdio: ("pipe" | number)[]): ChildProcess {
  return spawn(bubblewrap.path, args, { cwd: "/", env: {}, stdio, detached: true });
}
