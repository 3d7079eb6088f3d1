import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { expect, onTestFailed, onTestFinished, vi } from "vitest";
import type { Client } from "../../services/client/index.js";
import { packTask } from "../../services/verdict/archive/pack-task.js";
import { smallTask } from "../gate/small-task.js";
import { CLI } from "../support/command.js";

/** Waits until the assertions hold. */
export const eventually = <T>(check: () => T | Promise<T>) => vi.waitFor(check, { timeout: 200_000, interval: 100 });

/** The built command, once it is ready. It is killed if it outlives the test. */
export async function serveCommand(home: string, args: readonly string[], env: NodeJS.ProcessEnv = {}) {
  const child = spawn(process.execPath, [CLI, "serve", "--json", ...args], {
    env: { ...process.env, FIXBOND_HOME: home, ...env },
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  let log = "";
  child.stderr.on("data", (chunk) => (log += chunk));
  onTestFailed(() => console.error(log));
  const ended = once(child, "exit").then(([status, signal]) => status ?? signal);
  const [line] = await Promise.race([once(createInterface(child.stdout), "line"), ended.then(() => ["{}"])]);
  const said = JSON.parse(line) as { url: string; root: string; token: string | null };
  expect(said.url, log).toBeDefined();
  return {
    ...said,
    log: () => log,
    /** Resolves to how it ended, once every process beneath it has ended too. */
    async end(signal: NodeJS.Signals): Promise<number | string> {
      const beneath = descendantsOf(child.pid!);
      expect(beneath).not.toEqual([]);
      child.kill(signal);
      await ended;
      await eventually(() => expect([...liveProcesses().keys()].filter((pid) => beneath.includes(pid))).toEqual([]));
      return ended;
    },
  };
}

export function descendantsOf(ancestor: number, parents = liveProcesses()): number[] {
  return [...parents].flatMap(([pid, parent]) => (parent === ancestor ? [pid, ...descendantsOf(pid, parents)] : []));
}

/** Each with its parent. */
function liveProcesses(): Map<number, number> {
  const found = new Map<number, number>();
  for (const pid of readdirSync("/proc").filter((name) => /^\d+$/.test(name))) {
    try {
      const [state, parent] = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1)!.split(" ");
      if (state !== "Z") found.set(Number(pid), Number(parent));
    } catch {
      // It ended meanwhile.
    }
  }
  return found;
}

/** Uploads the small task, and resolves to its id once a worker has screened it. */
/** The small task has no regression tests, and its client accepts that warning. */
export async function admittedTask(client: Client, folder = smallTask()): Promise<string> {
  const { id: task } = await client.uploadTask({ body: await packTask(folder) });
  await eventually(async () => expect((await client.getTask({ task })).screening).toBeTruthy());
  const digest = (await client.getTask({ task })).digest!;
  expect(await client.approveTask({ task, body: { digest } })).toMatchObject({ state: "admitted" });
  return task;
}
