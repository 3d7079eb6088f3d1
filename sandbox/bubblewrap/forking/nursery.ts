import type { ChildProcess } from "node:child_process";
import { randomUUID } from "node:crypto";
import { connect, type Socket } from "node:net";
import { spawnOuter, type Supervisor } from "../start-supervisor.js";
import { doorNamed, INFO, inNursery, nurseryArguments, type NurseryLayout, nurseryPlan } from "./nursery-plan.js";

/** An outer sandbox that outlasts its runs. It does not keep this process alive, and it ends when this one does. */
export class Nursery {
  /** Resolves to false if it ends before its zygotes have loaded. */
  readonly ready: Promise<boolean>;
  readonly #child: ChildProcess;
  readonly #door = doorNamed(randomUUID());
  #pid = 0;
  #runs = 0;

  constructor(layout: NurseryLayout) {
    const child = (this.#child = spawnOuter(layout, nurseryArguments(layout), ["pipe", "pipe", "pipe", "pipe"]));
    const streams = child.stdio as readonly unknown[] as readonly Socket[];
    child.unref();
    for (const stream of streams) stream.unref().on("error", () => undefined);
    child.stderr?.resume();
    child.stdin?.write(`${JSON.stringify(nurseryPlan(layout, this.#door))}\n`);
    const named = new Promise<void>((resolve) => {
      let info = "";
      streams[INFO]?.on("data", (chunk: Buffer) => {
        this.#pid = Number(/"child-pid": (\d+)\D/.exec((info += chunk.toString()))?.[1] ?? 0);
        if (this.#pid > 0) resolve();
      });
    });
    this.ready = new Promise((resolve) => {
      child.stdout?.once("data", () => void named.then(() => resolve(true)));
      child.on("error", () => resolve(false)).on("exit", () => resolve(false));
    });
  }

  get alive(): boolean {
    return !this.#child.killed && this.#child.exitCode === null && this.#child.signalCode === null;
  }

  /** Ends it with all its runs. */
  kill(): void {
    this.#child.kill("SIGKILL");
    this.#child.stdin?.destroy();
  }

  /** Makes one connection for each stream. The kernel lets only this user and root through /proc to the door. */
  startSupervisor(hostFiles: readonly (string | null)[]): Supervisor {
    const run = ++this.#runs;
    const files = hostFiles.map((file) => file && inNursery(file));
    let how = "the sandbox was killed from outside";
    const streams = files.map((file, number) => {
      if (file !== null) return null;
      const socket = connect(`/proc/${this.#pid}/root${this.#door}`).on("error", (error: NodeJS.ErrnoException) => {
        if (error.syscall !== "connect") return;
        how = `the sandbox failed: ${error.message}`;
        hangUp();
      });
      socket.write(withLength(JSON.stringify({ run, number, files })));
      return socket;
    });
    const hangUp = (): void => streams.forEach((stream) => stream?.destroy());
    // The supervisor's output, its complaints and the events.
    const closings = streams.slice(1, 4).map((stream) => new Promise((resolve) => stream?.on("close", resolve)));
    const ended = Promise.all(closings).then(() => (hangUp(), how));
    return { streams, ended, kill: () => this.kill() };
  }
}

function withLength(text: string): Buffer {
  const bytes = Buffer.from(`\0\0\0\0${text}`);
  bytes.writeUInt32BE(bytes.length - 4);
  return bytes;
}
