import { type ChildProcess, spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import type { Level, Logger } from "pino";
import { HostError } from "../../../sandbox/host-error.js";
import { packageRoot } from "../../../sandbox/package-root.js";
import { queueLogin } from "../queue/queue-login.js";
import { childEnvironment } from "./child-environment.js";
import type { WorkerSettings } from "./start-worker.js";

/** What the child says once: that it works, or why it cannot. */
export type ChildStart = { readonly ready: true } | { readonly code: string; readonly message: string; hint?: string };

export interface ChildWorker {
  /** Undefined between one child and the next. */
  pid(): number | undefined;
  /** Unfinished attempts are given up at once. */
  stop(): Promise<void>;
}

const LONGEST_PAUSE_MS = 10_000;
const KILL_AFTER_MS = 15_000;

/**
 * Runs a worker in a process of its own, and another whenever that dies. It throws if the first cannot start, so call
 * it once the queue is open and the API listens.
 */
export async function startChildWorker(options: WorkerSettings & { readonly log: Logger }): Promise<ChildWorker> {
  const { log, queue, ...rest } = options;
  const { redisUrl, databaseUrl = "" } = queue;
  const settings = { ...rest, queue: redisUrl ? { redisUrl } : { databaseUrl: await queueLogin(databaseUrl) } };
  let child = launch(settings, log);
  await child.ready;

  let [stopping, failures] = [false, 0];
  let restart: NodeJS.Timeout | undefined;
  const watch = (): void => {
    child.ready.then(
      () => (failures = 0),
      ({ code, message }: HostError) => stopping || log.error({ code }, message),
    );
    void child.ended.then(() => {
      if (stopping) return;
      log.warn(
        { status: child.process.signalCode ?? child.process.exitCode },
        "The worker ended, and is started again",
      );
      const again = (): void => ((child = launch(settings, log)), watch());
      restart = setTimeout(again, Math.min(100 * 2 ** failures++, LONGEST_PAUSE_MS));
    });
  };
  watch();
  return {
    pid: () => (child.process.connected ? child.process.pid : undefined),
    async stop() {
      stopping = true;
      clearTimeout(restart);
      child.process.kill("SIGTERM");
      const timer = setTimeout(() => child.process.kill("SIGKILL"), KILL_AFTER_MS);
      await child.ended;
      clearTimeout(timer);
    },
  };
}

/** The settings go down the IPC channel, which no other process can read, and whose closing tells the child to end. */
function launch(
  settings: WorkerSettings,
  log: Logger,
): { process: ChildProcess; ready: Promise<void>; ended: Promise<unknown> } {
  const child = spawn(process.execPath, [join(packageRoot, "dist/cli.js"), "worker", "child"], {
    cwd: "/",
    env: childEnvironment(process.env),
    stdio: ["ignore", "ignore", "pipe", "ipc"],
    // Ctrl-C is for the parent, which stops the child in its turn.
    detached: true,
  });
  const ended = new Promise((resolve) => child.on("close", resolve).on("error", resolve));
  const ready = new Promise<void>((resolve, reject) => {
    const fail = (code: string, message: string, hint = "Run `fixbond doctor`."): void =>
      reject(new HostError(code, `The worker cannot start. ${message}`, hint));
    child.once("message", (said: ChildStart) =>
      "ready" in said ? resolve() : fail(said.code, said.message, said.hint),
    );
    void ended.then(() => fail("WORKER_FAILED", `It ended with ${child.signalCode ?? child.exitCode}.`));
  });
  child.send(settings, () => undefined);
  relayLog(child.stderr as Readable, log.child({ workerPid: child.pid }));
  return { process: child, ready, ended };
}

function relayLog(output: Readable, log: Logger): void {
  createInterface(output).on("line", (line) => {
    try {
      const { level, msg, ...fields } = JSON.parse(line) as { level: Level; msg: string };
      log[level](fields, msg);
    } catch {
      // Such as Node's own report of a crash, which could quote anything.
      log.debug({ characters: line.length }, "The worker wrote a line that is not part of its log");
    }
  });
}
