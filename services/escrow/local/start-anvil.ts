import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { HostError } from "../../../sandbox/host-error.js";

export interface Anvil {
  readonly url: string;
  readonly running: boolean;
  stop(): Promise<void>;
}

// The shell ends anvil when its input closes, which the kernel does however this process ends.
const TETHER = 'exec 3<&0; "$@" </dev/null & node=$!; (read -r _ <&3; kill -9 $node) >/dev/null 2>&1 & wait $node';

/** Starts a node with no accounts on a free loopback port. It keeps nothing on disk, and ends with this process. */
export async function startAnvil(flags: readonly string[] = []): Promise<Anvil> {
  const fixed = ["--host", "127.0.0.1", "--port", "0", "--no-cors", "--accounts", "0", "--hardfork", "cancun"];
  const argv = ["-c", TETHER, "sh", findAnvil(), ...fixed, "--prune-history", "256", "--threads", "2", ...flags];
  // In a group of its own, so that Ctrl-C reaches fixbond first.
  const child = spawn("/bin/sh", argv, { env: { NO_COLOR: "1" }, detached: true });
  let running = true;
  let complaint = "";
  child.stderr.on("data", (chunk: Buffer) => (complaint = (complaint + chunk.toString()).slice(-1000)));
  const ended = new Promise<void>((resolve) => child.once("close", () => resolve()).once("error", () => resolve()));
  child.once("exit", () => (running = false));

  const address = await new Promise<string | undefined>((resolve) => {
    createInterface(child.stdout).on("line", (line) => {
      if (line.startsWith("Listening on ")) resolve(line.slice("Listening on ".length));
    });
    void ended.then(() => resolve(undefined));
  });
  if (address === undefined) throw missing(`anvil did not start: ${complaint.trim()}`);
  return {
    url: `http://${address}`,
    get running() {
      return running;
    },
    async stop() {
      child.stdin.destroy();
      await ended;
    },
  };
}

/** The platform's own binary: the npm package's launcher would stand between fixbond and the process. */
function findAnvil(): string {
  const platform = `@foundry-rs/anvil-${process.platform}-${process.arch === "x64" ? "amd64" : process.arch}`;
  try {
    const launcher = createRequire(import.meta.url).resolve("@foundry-rs/anvil/package.json");
    return join(dirname(createRequire(launcher).resolve(`${platform}/package.json`)), "bin/anvil");
  } catch {
    throw missing(`The package ${platform}, which runs the local chain, is not installed.`);
  }
}

function missing(message: string): HostError {
  const hint = "Install fixbond again with its optional dependencies, or use a test network or shadow mode.";
  return new HostError("ANVIL_UNAVAILABLE", message, hint);
}
