import type { Command } from "commander";
import type { SandboxName } from "../../../sandbox/sandbox.js";
import { parseBudget } from "../../verdict/strength/budget.js";
import { describeSeal } from "../check/describe-seal.js";
import { examples, printJson, printLines } from "../output.js";
import { sandboxOption, watched } from "../watched.js";

interface ScreenOptions {
  readonly sandbox: SandboxName;
  readonly again?: true;
  readonly strengthSeconds?: number;
  readonly json?: true;
}

export function registerScreen(program: Command): void {
  program
    .command("screen")
    .summary("check that a task is fit to judge with")
    .description("Check that a task is fit to judge with. Exits with 0 if it is admitted, and with 2 if not.")
    .argument("<task>", "the task's folder")
    .option("--again", "screen afresh, even if these files have been screened before")
    .option(
      "--strength-seconds <n>",
      "how long to try wrong fixes; 0 for not at all (default: FIXBOND_STRENGTH_SECONDS, or 60)",
      (given) => parseBudget(given, "--strength-seconds"),
    )
    .addOption(sandboxOption())
    .option("--json", "print the result as one JSON object")
    .addHelpText("after", examples("fixbond screen my-task", "fixbond screen my-task --json | jq .tests.hidden"))
    .action(async (folder: string, { json, ...request }: ScreenOptions) => {
      const [{ sealTask }, { jsonDigest }] = await Promise.all([
        import("../../verdict/screening/seal-task.js"),
        import("../../verdict/screening/seal.js"),
      ]);
      const { seal } = await watched((context) => sealTask({ ...context, ...request, folder }));
      const { admitted, diagnostics, tests, limits, strength = null, survivors = [] } = seal;
      const proven = admitted && seal.files.reference !== null;
      if (json)
        printJson({ admitted, proven, digest: jsonDigest(seal), diagnostics, limits, tests, strength, survivors });
      else printLines(describeSeal(seal));
      process.exitCode = admitted ? 0 : 2;
    });
}
