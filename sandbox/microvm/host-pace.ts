import { join } from "node:path";
import type { Interpreter } from "../environment/python-environment.js";
import { HostError } from "../host-error.js";
import { packageRoot } from "../package-root.js";
import { runTool } from "../run-tool.js";

/** What agent/pace.py takes on the host, in nanoseconds. Its time in a guest, over this, is the guest's slowdown. */
export async function hostPace({ executable }: Interpreter, signal?: AbortSignal): Promise<number> {
  const script = join(packageRoot, "sandbox/microvm/agent/pace.py");
  const { stdout, stderr } = await runTool(executable, ["-I", "-S", script], { env: {}, signal });
  if (Number(stdout) > 0) return Number(stdout);
  throw new HostError("PYTHON_BROKEN", `${executable} does not run: ${stderr.trim()}`, "Run `fixbond doctor`.");
}
