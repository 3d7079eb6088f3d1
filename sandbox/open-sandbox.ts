import { openBubblewrap } from "./bubblewrap/open-bubblewrap.js";
import { HostError } from "./host-error.js";
import type { Sandbox, SandboxName } from "./sandbox.js";

/** Opens the back end that was asked for, or throws. Another one is never used in its place. */
export async function openSandbox(name: SandboxName, home: string): Promise<Sandbox> {
  if (name === "bubblewrap") return openBubblewrap(home);
  if (name === "microvm") return (await import("./microvm/open-microvm.js")).openMicrovm(home);
  throw new HostError(
    "SANDBOX_UNAVAILABLE",
    `The ${name} sandbox is not available in this version of fixbond.`,
    "Use --sandbox bubblewrap.",
  );
}
