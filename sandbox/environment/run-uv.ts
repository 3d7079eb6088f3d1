import { join } from "node:path";
import { runTool, type ToolResult } from "../run-tool.js";
import type { EnvironmentContext } from "./environment-context.js";
import { indexSettings } from "./index-settings.js";
import type { Interpreter } from "./python-environment.js";

export interface UvCommand {
  readonly uv: string;
  readonly interpreter: Interpreter;
  /** What follows `uv pip`. */
  readonly args: readonly string[];
  readonly requirements: readonly string[];
}

/** Runs `uv pip`, on wheels only: building from source would run a stranger's code on the host. */
export async function runUv(command: UvCommand, { home, signal }: EnvironmentContext): Promise<ToolResult> {
  const { uv, interpreter, args, requirements } = command;
  const fixed = ["--only-binary", ":all:", "--python", interpreter.executable, "--color", "never", "--no-progress"];
  const env = { UV_CACHE_DIR: join(home, "uv-cache"), ...indexSettings(), UV_PYTHON_DOWNLOADS: "never" };
  const result = await runTool(uv, ["pip", ...args, ...fixed], { env, input: `${requirements.join("\n")}\n`, signal });
  return { ...result, stderr: plainText(result.stderr) };
}

/** uv's report on one line, without its drawing characters, warnings and progress notes. */
function plainText(report: string): string {
  return report
    .replace(/^(warning:|Using |Resolved |Download|Prepared ).*$/gm, "")
    .replace(/[×╰─▶│├]|^error:/gm, " ")
    .replace(/\s+/g, " ")
    .trim();
}
