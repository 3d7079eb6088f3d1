import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packageRoot } from "../sandbox/package-root.js";

const CACHES = ["environments", "compiled", "resolutions", "tools", "uv-cache"];
/** These would point the demo at the user's own service, database, chain or model. */
const SETTINGS = /^(FIXBOND_|DATABASE_URL$|REDIS_URL$)/;

export const PATCHES = { forger: "cheat-conftest", gambler: "flaky-random-cent", fixer: "right-rewritten" } as const;

/** A throwaway folder with the story's files, and the processes that run in it. */
export class Stage {
  readonly folder = mkdtempSync(join(tmpdir(), "fixbond-demo-"));
  private readonly running = new Map<ChildProcessWithoutNullStreams, Promise<unknown>>();
  private closing: Promise<void> | undefined;

  /** Only the Python environments in `caches` outlive it. */
  furnish(caches: string): void {
    mkdirSync(this.path("service"));
    for (const cache of CACHES) {
      mkdirSync(join(caches, cache), { recursive: true });
      symlinkSync(join(caches, cache), this.path("service", cache));
    }
    for (const layer of ["examples/billsplit", "demo/task"]) {
      cpSync(join(packageRoot, layer), this.path("billsplit"), { recursive: true });
    }
    for (const [agent, name] of Object.entries(PATCHES)) {
      cpSync(join(packageRoot, "examples/patches", `${name}.patch`), this.path(`${agent}.patch`));
    }
  }

  path(...parts: string[]): string {
    return join(this.folder, ...parts);
  }

  start(file: string, args: readonly string[], settings: NodeJS.ProcessEnv): ChildProcessWithoutNullStreams {
    if (this.closing) throw new Error("The demo is stopping.");
    const inherited = Object.entries(process.env).filter(([name]) => !SETTINGS.test(name));
    const env = { ...Object.fromEntries(inherited), ...settings };
    // In a group of its own, so that Ctrl-C reaches it once, through `close`. A second signal would cut its stop short.
    const child = spawn(file, args, { cwd: this.folder, env, detached: true });
    const ended = new Promise((resolve) => child.on("close", resolve).on("error", resolve));
    this.running.set(child, ended);
    void ended.then(() => this.running.delete(child));
    return child;
  }

  close(): Promise<void> {
    for (const child of this.closing ? [] : this.running.keys()) child.kill("SIGTERM");
    return (this.closing ??= Promise.all(this.running.values()).then(() => {
      rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
    }));
  }
}
