import { openBubblewrap } from "./bubblewrap/open-bubblewrap.js";
import type { Sandbox, SandboxName } from "./sandbox.js";

/** Opens the back end that was asked for, or throws. Another one is never used in its place. */
export async function openSandbox(name: SandboxName, home: string): Promise<Sandbox> {
  switch (name) {
    case "bubblewrap":
      return openBubblewrap(home);
    case "container":
      return (await import("./container/open-container.js")).openContainer(home);
    case "microvm":
      return (await import("./microvm/open-microvm.js")).openMicrovm(home);
  }
}
