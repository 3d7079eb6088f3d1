import { Command } from "commander";
import { vi } from "vitest";
import { registerRemote } from "../../services/cli/commands/remote.js";
import { registerTask } from "../../services/cli/commands/task.js";
import { registerWallet } from "../../services/cli/commands/wallet.js";
import { reportFailure } from "../../services/cli/failure.js";

export interface Ran {
  readonly status: number;
  readonly stdout: string;
  readonly stderr: string;
}

/** Runs a command in this process, which spares it the start of Node. Only one may run at a time. */
export async function runHere(args: readonly string[], env: Record<string, string>): Promise<Ran> {
  const written = { stdout: "", stderr: "" };
  const spies = (["stdout", "stderr"] as const).map((name) =>
    vi.spyOn(process[name], "write").mockImplementation((text) => Boolean((written[name] += String(text)))),
  );
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  try {
    const program = new Command("fixbond").exitOverride();
    registerWallet(program);
    registerRemote(program, registerTask(program));
    const status = await program.parseAsync(args, { from: "user" }).then(
      () => Number(process.exitCode ?? 0),
      (error) => reportFailure(error, args.includes("--json")),
    );
    return { status, ...written };
  } finally {
    process.exitCode = undefined;
    vi.unstubAllEnvs();
    for (const spy of spies) spy.mockRestore();
  }
}
