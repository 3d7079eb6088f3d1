import type { PythonEnvironment } from "./environment/python-environment.js";

export type SandboxName = "bubblewrap" | "container" | "microvm";

export interface Limits {
  /** Wall time of the whole run. */
  readonly seconds: number;
  /** Memory of the subject, or of a program that runs alone. The judge has an allowance of its own. */
  readonly memoryMb: number;
}

/**
 * A Python program in a sandbox of its own. It starts in `/repo` and sees:
 *
 * - `/env`, read-only: the Python environment, with `/env/bin/python` as the interpreter
 * - `/bridge`, read-only: the `fixbond_bridge` package, which is importable
 * - `/repo` and `/run`: empty, writable and private
 * - `/tmp`: empty, writable, and shared by the judge and the subject of one run
 * - descriptor 3: `input`, then end of file
 * - descriptor 4: a Unix stream socket to the other program, when there are two
 * - descriptor 5: the event stream, which a subject never has
 */
export interface Program {
  /** What follows the interpreter on the command line, such as `["-m", "fixbond_bridge.judge"]`. */
  readonly args: readonly string[];
  readonly input: Uint8Array;
  /**
   * A module whose import does only what every run of this program would, and needs no package but pytest's own. A
   * back end may import it once and start the program as a fork. `args` must then begin with `-m` or `-c`.
   */
  readonly preload?: string;
  /** In place of the pinned one. Python fixes it as it starts, so such a program is never a fork. */
  readonly hashSeed?: number;
}

export interface RunRequest {
  readonly environment: PythonEnvironment;
  readonly limits: Limits;
  /** The program that reports. The run is over when it ends. Without a subject it is untrusted and limited as one. */
  readonly judge: Program;
  readonly subject?: Program;
  /** Called with each line of the event stream as it arrives. */
  readonly onEvent: (line: string) => void;
  /** Aborting ends the run, cleans up, and then rejects with the signal's reason. */
  readonly signal?: AbortSignal | undefined;
}

/** How a run ended, by the host's own record. Nothing that a program prints decides it. */
export type Ending =
  | { readonly kind: "exited"; readonly status: number }
  | { readonly kind: "time_limit" }
  | { readonly kind: "memory_limit" }
  /** The event stream passed its limit. Standard output and error are only cut short, and end nothing. */
  | { readonly kind: "output_limit" }
  /** The sandbox itself broke: it did not start, or something outside it killed it. */
  | { readonly kind: "fault"; readonly cause: string };

export interface RunResult {
  readonly ending: Ending;
  readonly milliseconds: number;
  /** How much of that nothing ran. Only a back end with a `slowdown` says. */
  readonly idleMilliseconds?: number;
  /** Peak memory of the subject, or of a program that ran alone. */
  readonly peakMemoryMb: number;
  /** The end of each program's standard output and error. */
  readonly output: { readonly judge: string; readonly subject: string };
}

export interface SandboxDescription {
  readonly name: SandboxName;
  readonly version: string;
  /** What enforces the memory and process limits. */
  readonly limitedBy: "cgroup-v1" | "cgroup-v2" | "rlimit";
  /** SHA-256, in hex, of the guest or of the container image. Bubblewrap has none. */
  readonly image?: string;
  /** What runs a microVM's processor: the host's hardware, or software emulation. */
  readonly accelerator?: "kvm" | "tcg";
  /** The container engine's name for the runtime, such as `runc` or `runsc`. */
  readonly runtime?: string;
}

export interface Sandbox {
  readonly description: SandboxDescription;
  run(request: RunRequest): Promise<RunResult>;
  /** How many times as long Python takes here as on the host itself. Absent where the two are alike. */
  slowdown?(request: Pick<RunRequest, "environment" | "limits" | "signal">): Promise<number>;
}

/** Every run behind a verdict has these settings, and receipts record them. */
export const PINNED = { timeZone: "UTC", locale: "C.UTF-8", hashSeed: 0 } as const;
