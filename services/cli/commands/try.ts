import type { Command } from "commander";
import { examples } from "../output.js";
import type { TryOptions } from "../try/try.js";
import { sandboxOption } from "../watched.js";

export function registerTry(program: Command): void {
  program
    .command("try")
    .summary("run a job's public tests on your fix, as the judge would")
    .description(
      "Run a job's public tests on a patch, as the judge would, and say what it broke. The hidden tests are not " +
        "run. Exits with 0 if it broke nothing, and with 1 if it did.",
    )
    .argument("<download>", "the job's download: the archive, or the unpacked folder")
    .argument("[patch]", "the patch's file, or - for standard input; by default, your edits to the download's repo/")
    .addOption(sandboxOption())
    .option("--json", "print the result as one JSON object")
    .addHelpText("after", examples("fixbond try my-job", "fixbond try job.tar.gz fix.patch --json"))
    .action(async (download: string, patch: string | undefined, options: TryOptions) => {
      const { tryPatch } = await import("../try/try.js");
      process.exitCode = await tryPatch(download, patch, options);
    });
}
