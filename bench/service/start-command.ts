import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { packageRoot } from "../../sandbox/package-root.js";

export interface Running {
  readonly pid: number;
  readonly firstLine: Promise<string>;
  stop(): Promise<void>;
}

interface Placing {
  readonly env: Readonly<Record<string, string>>;
  /** The one core that it and its children may use. */
  readonly core?: number | undefined;
}

/** Starts the built command, with none of the user's own settings. It ends with this process, however that ends. */
export function startCommand(args: readonly string[], { env, core }: Placing): Running {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(FIXBOND_|DATABASE_URL$)/.test(name));
  const pinning = core === undefined ? [] : ["taskset", "--cpu-list", `${core}`];
  const words = ["--pdeathsig", "TERM", ...pinning, process.execPath, join(packageRoot, "dist/cli.js"), ...args];
  const child = spawn("setpriv", words, {
    env: { ...Object.fromEntries(inherited), FIXBOND_STRENGTH_SECONDS: "0", ...env },
  });
  let [log, stopping] = ["", false];
  child.stderr.on("data", (chunk: Buffer) => (log = (log + chunk.toString()).slice(-4000)));
  const ended = once(child, "close").then(() => {
    // Nobody waits for this, so it ends the benchmark, which would otherwise wait for ever.
    if (!stopping) throw new Error(`fixbond ${args[0]} ended early:\n${log}`);
  });
  return {
    pid: child.pid ?? NaN,
    firstLine: once(createInterface(child.stdout), "line").then(String),
    async stop() {
      stopping = true;
      child.kill();
      await ended;
    },
  };
}
