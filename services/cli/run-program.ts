import { Command } from "commander";
import { packageVersion } from "../../sandbox/package-root.js";
import { reportFailure } from "./failure.js";

/** Runs the command that this process's arguments name, among those that `register` adds. */
export async function runProgram(register: (program: Command) => void): Promise<void> {
  const program = new Command("fixbond").version(packageVersion).exitOverride();
  register(program);
  try {
    await program.parseAsync();
  } catch (error) {
    process.exitCode = reportFailure(error, process.argv.includes("--json"));
  }
}
