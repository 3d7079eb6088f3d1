import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { CLI } from "../support/command.js";

export interface Running {
  /** Its first log line with that message. */
  readonly ready: Record<string, unknown>;
  /** SIGKILL, unless it has ended. */
  kill(): Promise<void>;
}

export interface Onlooker {
  heard(line: string): void;
  /** A process ended that nobody had killed. */
  crashed(error: Error): void;
}

/** Starts the built command, and resolves once it logs that it is ready. */
export async function launch(args: string[], env: NodeJS.ProcessEnv, { heard, crashed }: Onlooker): Promise<Running> {
  // setpriv has the kernel end it with the test's process, however that ends.
  const child = spawn("setpriv", ["--pdeathsig", "KILL", process.execPath, CLI, ...args], {
    env: { ...process.env, ...env },
    stdio: ["ignore", "ignore", "pipe"],
  });
  const [ended, lines] = [once(child, "exit"), [] as string[]];
  const ready = await new Promise<Running["ready"]>((resolve, reject) => {
    createInterface(child.stderr).on("line", (line) => {
      lines.push(line);
      heard(line);
      if (/"msg":"The \w+ is ready"/.test(line)) resolve(JSON.parse(line));
    });
    child.on("close", (status) => {
      const error = new Error(`fixbond ${args[0]} ended with ${status}:\n${lines.slice(-20).join("\n")}`);
      if (!child.killed) crashed(error);
      reject(error);
    });
  });
  return { ready, kill: async () => void (child.kill("SIGKILL"), await ended) };
}
