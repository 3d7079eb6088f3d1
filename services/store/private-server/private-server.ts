import { closeSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { withLock } from "../../../sandbox/with-lock.js";
import { LockFile } from "./lock-file.js";
import { openServerFolder, type ServerFolder } from "./server-folder.js";
import { serverPid } from "./server-pid.js";
import { startFailure, startServer, USER } from "./start-server.js";

export interface PrivateServer {
  /** Good for any process of this user, until `leave`. */
  readonly url: string;
  /** Starts the server unless it runs, and waits until it answers. */
  readonly ensureRunning: () => Promise<void>;
  /** Stops the server cleanly if nobody else uses it. */
  readonly leave: () => Promise<void>;
}

/** Long enough for recovery after a crash. */
const PATIENCE_SECONDS = 180;

/**
 * Becomes a user of the data folder's own server, without starting it.
 *
 * Three locks say who does what, and the kernel frees them however their holders end: each user shares `users`, the
 * server's processes hold `running`, and whoever may start the server holds `start`.
 */
export async function joinPrivateServer(home: string): Promise<PrivateServer> {
  const folder = openServerFolder(home);
  const users = new LockFile(join(folder.control, "users.lock"));
  if (!(await users.take("shared", PATIENCE_SECONDS))) throw startFailure(folder, "The last one has not stopped yet.");
  const url = `postgresql://${USER}@/postgres?host=/proc/${process.pid}/fd/${folder.descriptor}&port=5432&sslmode=disable`;
  let starting: Promise<void> | undefined;
  let leaving: Promise<void> | undefined;

  const start = (): Promise<void> => withLock(join(folder.control, "start.lock"), () => bringUp(folder, url));
  const leave = async (): Promise<void> => {
    try {
      await starting?.catch(() => undefined);
      if (await users.take("exclusive")) await stop(folder);
    } finally {
      users.close();
      closeSync(folder.descriptor);
    }
  };
  return {
    url,
    ensureRunning: () =>
      leaving
        ? Promise.reject(new Error("The database is closed."))
        : (starting ??= start().finally(() => (starting = undefined))),
    leave: () => (leaving ??= leave()),
  };
}

async function bringUp(folder: ServerFolder, url: string): Promise<void> {
  const deadline = performance.now() + PATIENCE_SECONDS * 1000;
  for (let started = false; !(await answers(url)); await sleep(25)) {
    const running = new LockFile(join(folder.control, "running.lock"));
    try {
      if (await running.take("exclusive")) {
        if (started) throw startFailure(folder);
        await startServer(folder, running);
        started = true;
      } else if (performance.now() > deadline) throw startFailure(folder);
    } finally {
      running.close();
    }
  }
}

async function answers(url: string): Promise<boolean> {
  const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: 10_000 }).on("error", () => undefined);
  try {
    await client.connect();
    await client.end();
    return true;
  } catch (error) {
    // A refusal such as "too many clients" is an answer. Class 57 says that the server is starting or stopping.
    return error instanceof pg.DatabaseError && !error.code?.startsWith("57");
  }
}

async function stop(folder: ServerFolder): Promise<void> {
  const running = new LockFile(join(folder.control, "running.lock"));
  try {
    if (await running.take("exclusive")) return;
    const pid = serverPid(folder);
    // Without an id the server is either going already, or so new that its keeper will have to stop it.
    if (pid === undefined) return;
    // A "fast" shutdown: it ends the sessions and writes a checkpoint.
    process.kill(pid, "SIGINT");
    await running.take("exclusive", PATIENCE_SECONDS);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ESRCH") throw error;
  } finally {
    running.close();
  }
}
