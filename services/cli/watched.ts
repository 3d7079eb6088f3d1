import { Option } from "commander";
import type { SandboxName } from "../../sandbox/sandbox.js";
import type { Host } from "../verdict/host.js";
import { openHome } from "./home.js";
import { withInterrupt } from "./interrupt.js";
import { openProgress } from "./progress.js";

const SANDBOXES: readonly SandboxName[] = ["bubblewrap", "container", "microvm"];

export function sandboxOption(): Option {
  return new Option("--sandbox <name>", "what isolates the code").choices(SANDBOXES).default("bubblewrap");
}

/** Does long work with live progress and a clean end on Ctrl-C. */
export function watched<T>(work: (context: Omit<Host, "sandbox">) => Promise<T>): Promise<T> {
  return withInterrupt(async (signal) => {
    const progress = openProgress();
    try {
      return await work({ home: openHome(), progress, signal });
    } finally {
      progress.close();
    }
  });
}
