import type { Command } from "commander";
import type { Check } from "../../../sandbox/doctor/examine-host.js";
import type { SandboxName } from "../../../sandbox/sandbox.js";
import { openHome } from "../home.js";
import { examples, printJson, printLines } from "../output.js";
import { sandboxOption } from "../watched.js";

export function registerDoctor(program: Command): void {
  program
    .command("doctor")
    .description("check that this host can judge patches, and say how to mend it")
    .addOption(sandboxOption())
    .option("--json", "print one JSON object")
    .addHelpText(
      "after",
      `${examples("fixbond doctor", "fixbond doctor --sandbox container")}\n\nExit status: 0 ready, 1 not ready.`,
    )
    .action(async (options: { sandbox: SandboxName; json?: boolean }) => {
      const { examineHost } = await import("../../../sandbox/doctor/examine-host.js");
      const { examinePostgres } = await import("../../store/examine-postgres.js");
      const checks = await examineHost(openHome, options.sandbox);
      // The trial run stays last, as the sum of what judging needs.
      checks.splice(-1, 0, await examinePostgres(process.env.DATABASE_URL));
      const ready = checks.every(({ status }) => status !== "error");
      const summary = ready ? "This host is ready to judge patches." : "This host cannot judge patches yet.";
      if (options.json) printJson({ ready, checks });
      else printLines([...checks.flatMap(checkLines), "", summary]);
      process.exitCode = ready ? 0 : 1;
    });
}

function checkLines({ name, status, message, hint }: Check): string[] {
  const label = `${status.padEnd(9)}${name.padEnd(17)}`;
  return [label + message, ...(hint ? [`${" ".repeat(label.length)}hint: ${hint}`] : [])];
}
