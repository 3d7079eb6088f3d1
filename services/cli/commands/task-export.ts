import type { Command } from "commander";
import type { SandboxName } from "../../../sandbox/sandbox.js";
import { examples, printJson, printLines } from "../output.js";
import { sandboxOption, watched } from "../watched.js";

interface ExportOptions {
  readonly out: string;
  readonly digest?: string;
  readonly sandbox: SandboxName;
  readonly json?: true;
}

export function registerTaskExport(task: Command): void {
  task
    .command("export")
    .description("write a task with its seal, for `verify --task` and for running it again")
    .argument("<task>", "the task's folder; it is screened first if it has not been")
    .requiredOption("--out <dir>", "a folder that is new or empty")
    .option("--digest <hex>", "use the earlier seal that a receipt names as its task, instead of the current one")
    .addOption(sandboxOption())
    .option("--json", "print one JSON object")
    .addHelpText(
      "after",
      examples("fixbond task export my-task --out sealed", "fixbond verify receipt.json --root root.pub --task sealed"),
    )
    .action(async (folder: string, { out, digest: wanted, sandbox, json }: ExportOptions) => {
      const [{ sealTask }, { earlierSeal, exportTask }] = await Promise.all([
        import("../../verdict/screening/seal-task.js"),
        import("../../verdict/screening/export-task.js"),
      ]);
      const { task, seal } = await watched(async (context) =>
        wanted === undefined ? sealTask({ ...context, folder, sandbox }) : earlierSeal(folder, context.home, wanted),
      );
      const digest = exportTask(task, seal, out);
      if (json) return printJson({ folder: out, digest, admitted: seal.admitted });
      printLines([
        `Exported the task ${digest}${seal.admitted ? "" : ", which was not admitted,"} to ${out}`,
        "It holds the hidden tests and the salt. Give it to nobody who may still submit a patch.",
      ]);
    });
}
