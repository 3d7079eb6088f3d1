import { type Command, Option } from "commander";
import { VERDICTS } from "../../../verifier-js/format/statement.js";
import { examples, printJson, printLines } from "../output.js";
import { describeResult } from "../verify/describe-result.js";
import type { VerifyArguments } from "../verify/verify-files.js";

export function registerVerify(program: Command): void {
  program
    .command("verify")
    .summary("check a receipt offline")
    .description("Check a receipt offline. Exits with 0 if it is authentic, whatever its verdict, and with 1 if not.")
    .argument("<receipt>", "the receipt's file, or - for standard input")
    .requiredOption("--root <key>", "the issuer's root key as `fixbond keys root` prints it, or a file that holds it")
    .option("--keys <file>", "a newer key list, to learn of keys that were retired or revoked since")
    .option("--patch <file>", "require that the receipt is about this patch")
    .option("--task <folder>", "require that the receipt is about this task, from `fixbond task export`")
    .option(
      "--decision <file>",
      "also check a reviewer's signed decision; a contract wallet's cannot be checked offline",
    )
    .option("--errata <file>", "show what these errata, from `fixbond errata export`, say of it; all must be authentic")
    .addOption(new Option("--expect <verdict>", "require this verdict").choices(VERDICTS))
    .option("--json", "print the result as one JSON object")
    .addHelpText(
      "after",
      examples(
        'fixbond verify receipt.json --root "$(fixbond keys root)"',
        "fixbond verify receipt.json --root root.pub --keys keys.json --patch fix.patch --expect PASS",
        "fixbond verify receipt.json --root root.pub --decision decision.json",
        "fixbond verify receipt.json --root root.pub --errata errata.json",
      ),
    )
    .action(async (receipt: string, options: VerifyArguments & { json?: true }) => {
      const { verifyFiles } = await import("../verify/verify-files.js");
      const result = await verifyFiles(receipt, options);
      if (options.json) printJson(result);
      else printLines(describeResult(result));
      process.exitCode = result.valid ? 0 : 1;
    });
}
