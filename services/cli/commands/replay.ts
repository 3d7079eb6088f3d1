import type { Command } from "commander";
import { examples } from "../output.js";
import type { ReplayOptions } from "../replay/replay.js";
import { sandboxOption } from "../watched.js";

export function registerReplay(program: Command): void {
  program
    .command("replay")
    .summary("judge a receipt's patch again and compare")
    .description(
      "Judge a receipt's patch again, on the sealed task, and compare. Signs nothing. Exits with 0 if the result is " +
        "the same, 1 if it differs, and 2 if this host could not tell.",
    )
    .argument("<receipt>", "the receipt's file")
    .argument("<task>", "a folder from `fixbond task export`, or the task's own where the receipt was issued")
    .argument("<patch>", "the patch's file, or - for standard input")
    .option("--root <key>", "first require that the receipt is authentic under this root key")
    .addOption(sandboxOption())
    .option("--json", "print the result as one JSON object")
    .addHelpText("after", examples("fixbond replay receipt.json sealed-task fix.patch --root root.pub"))
    .action(async (receipt: string, task: string, patch: string, options: ReplayOptions) => {
      const { replay } = await import("../replay/replay.js");
      process.exitCode = await replay({ receipt, task, patch }, options);
    });
}
