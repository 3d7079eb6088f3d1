import { HostError } from "../host-error.js";
import { runTool } from "../run-tool.js";
import type { Interpreter } from "./python-environment.js";

/** Most of the source in a pytest environment is lexers that pytest never loads. */
const UNUSED_LEXERS = String.raw`/pygments/lexers/(?!(__init__|_mapping|python|diff)\.py)`;

/** Compiles, and runs nothing of, the Python files in a folder that sandboxes will see at `mountPoint`. */
export async function compileBytecode(
  interpreter: Interpreter,
  folder: string,
  mountPoint: string,
  signal?: AbortSignal,
): Promise<void> {
  // The folder never changes, so the bytecode need not be checked against its source.
  const options = ["-qq", "--invalidation-mode", "unchecked-hash", "-x", UNUSED_LEXERS, "-d", mountPoint];
  const args = ["-I", "-S", "-W", "ignore", "-m", "compileall", ...options, folder];
  const { status, stderr } = await runTool(interpreter.executable, args, { signal });
  // Status 1 alone means that some file is not valid Python. Wheels ship such files as templates and test data.
  if (status === 0 || (status === 1 && stderr === "")) return;
  const message = `Python ${interpreter.version} could not compile ${folder}: ${stderr.trim()}`;
  throw new HostError("PYTHON_BROKEN", message, "Run `fixbond doctor`.");
}
