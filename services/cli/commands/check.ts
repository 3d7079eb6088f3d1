import type { Command } from "commander";
import type { CheckOptions } from "../check/check.js";
import { examples } from "../output.js";
import { sandboxOption } from "../watched.js";

export function registerCheck(program: Command): void {
  program
    .command("check")
    .summary("judge a patch and sign a receipt")
    .description(
      "Screen a task if need be, judge a patch against it, and sign a receipt. " +
        "Exits with 0 for PASS, 1 for FAIL and 2 for INCONCLUSIVE.",
    )
    .argument("<task>", "the task's folder")
    .argument("<patch>", "the patch's file, or - for standard input")
    .option("--out <file>", "write the receipt here, as well as into the data folder")
    .addOption(sandboxOption())
    .option("--json", "print the result as one JSON object")
    .addHelpText(
      "after",
      examples("fixbond check my-task fix.patch --out receipt.json", "git diff | fixbond check my-task - --json"),
    )
    .action(async (task: string, patch: string, options: CheckOptions) => {
      const { check } = await import("../check/check.js");
      process.exitCode = await check(task, patch, options);
    });
}
