import { type ChildProcessByStdio, spawn } from "node:child_process";
import type { Socket } from "node:net";
import type { Readable, Writable } from "node:stream";
import { NoAnswer } from "../answer-of.js";

const MAX_LINE_LENGTH = 16_384;

export interface Command {
  readonly file: string;
  readonly args: readonly string[];
  readonly env: NodeJS.ProcessEnv;
}

/** One life of a child that answers a line with a line. It is ended at its first fault, and never heard again. */
export class LineProcess {
  readonly #child: ChildProcessByStdio<Writable, Readable, null>;
  readonly #gone: Promise<void>;
  #waiting: { resolve: (line: string) => void; reject: (error: NoAnswer) => void } | undefined;
  #heard = "";
  #alive = true;

  constructor({ file, args, env }: Command) {
    // Detached, so that Ctrl-C does not turn a verdict in progress into a hold. It ends when its input closes.
    // A traceback could quote the evidence, so standard error is dropped.
    const child = spawn(file, args, { cwd: "/", env, detached: true, stdio: ["pipe", "pipe", "ignore"] });
    this.#child = child;
    this.#gone = new Promise((resolve) => {
      const ended = (how: string): void => resolve(void this.end(how));
      child.on("error", (error: NodeJS.ErrnoException) => ended(`could not be run (${error.code})`));
      child.on("exit", (status, signal) => ended(`crashed (${signal ?? `exit status ${status}`})`));
    });
    // A broken pipe is reported by the exit that caused it.
    child.stdin.on("error", () => undefined);
    child.stdout.setEncoding("utf8").on("data", (text: string) => this.#hear(text));
    // An idle child does not keep its parent running.
    for (const handle of [child, child.stdin as Socket, child.stdout as Socket]) handle.unref();
  }

  get alive(): boolean {
    return this.#alive;
  }

  /** One at a time, and only while it is alive. */
  async exchange(line: string, timeoutMilliseconds: number): Promise<string> {
    const late = `did not answer within ${timeoutMilliseconds / 1000} s`;
    const timer = setTimeout(() => void this.end(late), timeoutMilliseconds);
    try {
      return await new Promise<string>((resolve, reject) => {
        this.#waiting = { resolve, reject };
        this.#child.stdin.write(`${line}\n`);
      });
    } finally {
      clearTimeout(timer);
    }
  }

  /** `how` completes "The Python verifier", for a question that is still open. Resolves once the child is gone. */
  end(how: string): Promise<void> {
    this.#alive = false;
    this.#waiting?.reject(new NoAnswer(`The Python verifier ${how}.`));
    this.#waiting = undefined;
    this.#child.ref();
    if (this.#child.pid !== undefined) this.#child.kill("SIGKILL");
    return this.#gone;
  }

  #hear(text: string): void {
    const [line = "", ...rest] = (this.#heard += text).split("\n");
    if (!this.#waiting || line.length > MAX_LINE_LENGTH || rest.join("\n") !== "") {
      void this.end("gave a malformed answer");
    } else if (rest.length > 0) {
      this.#waiting.resolve(line);
      [this.#waiting, this.#heard] = [undefined, ""];
    }
  }
}
