import { spawn } from "node:child_process";

export interface ToolOptions {
  readonly env?: NodeJS.ProcessEnv;
  readonly input?: string;
  /** Run as this user and group, which only root can ask for. */
  readonly id?: number | undefined;
  /** Descriptors that the tool inherits, from 3 up. */
  readonly descriptors?: readonly number[];
  readonly signal?: AbortSignal | undefined;
}

export interface ToolResult {
  /** Null when the tool could not start or was killed. `stderr` then says which. */
  readonly status: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

/** Runs one of the host's trusted programs to its end. Rejects only when aborted, and then after the tool has gone. */
export async function runTool(file: string, args: readonly string[], options: ToolOptions = {}): Promise<ToolResult> {
  const { env, input, id, descriptors = [], signal } = options;
  signal?.throwIfAborted();
  const result = { status: null as number | null, stdout: "", stderr: "" };
  // Starting in the root folder keeps a project's uv.toml, pyproject.toml and .python-version out of it.
  const child = spawn(file, args, { cwd: "/", env, uid: id, gid: id, stdio: ["pipe", "pipe", "pipe", ...descriptors] });
  const stop = (): void => void child.kill("SIGINT");
  signal?.addEventListener("abort", stop);
  child.stdout?.setEncoding("utf8").on("data", (text: string) => (result.stdout += text));
  child.stderr?.setEncoding("utf8").on("data", (text: string) => (result.stderr += text));
  // A tool that ends without reading its input says why through its status.
  child.stdin?.on("error", () => undefined).end(input);
  await new Promise<void>((resolve) => {
    child.on("error", (error) => (result.stderr += error.message));
    child.on("close", (status, killedBy) => {
      if (killedBy) result.stderr += `${file} was killed by ${killedBy}`;
      else if (child.pid !== undefined) result.status = status;
      resolve();
    });
  });
  signal?.removeEventListener("abort", stop);
  signal?.throwIfAborted();
  return result;
}
