// Runs whole suites natively and black-box. See docs/bridge.md.
import { join, resolve } from "node:path";
import { Command, InvalidArgumentError } from "commander";
import { openSandbox } from "../../sandbox/open-sandbox.js";
import { openHome } from "../../services/cli/home.js";
import { complain } from "./complain.js";
import { measure, type Measurement } from "./measure.js";
import { listProjects } from "./project.js";
import { printFailures, printHeading, printProject, printTotals } from "./table.js";

interface Options {
  readonly file?: string[];
  readonly failed?: true;
  readonly list?: true;
  readonly explain?: true;
  readonly stopChatty?: true;
  readonly seconds: number;
}

function wholeSeconds(text: string): number {
  if (!/^[1-9]\d{0,4}$/.test(text)) throw new InvalidArgumentError("Give a whole number of seconds.");
  return Number(text);
}

async function run(typed: string, picked: string[], options: Options): Promise<void> {
  // npm runs scripts from the package's root, wherever it was called.
  const folder = resolve(process.env.INIT_CWD ?? ".", typed);
  const names = listProjects(folder, picked);
  const home = openHome(process.env);
  const choices = {
    home,
    sandbox: await openSandbox("bubblewrap", home),
    files: options.file ?? [],
    failed: options.failed ?? false,
    stopChattyTests: options.stopChatty ?? false,
    seconds: options.seconds,
  };
  const measured = new Map<string, Measurement>();
  printHeading();
  for (const name of names) {
    try {
      const measurement = await measure(join(folder, name), choices);
      measured.set(name, measurement);
      printProject(name, measurement);
      if (options.list ?? options.explain) printFailures(measurement, options.explain ?? false);
    } catch (error) {
      complain(name, error);
    }
  }
  if (measured.size > 0) printTotals(measured);
}

await new Command("npm run bench:suites --")
  .argument("<folder>", "holds one checkout for each project")
  .argument("[projects...]", "only these")
  .option("--file <paths...>", "only these test files")
  .option("--failed", "only the tests that failed last time")
  .option("--list", "list the tests that do not pass black-box")
  .option("--explain", "list them with their messages")
  .option("--stop-chatty", "count a test that makes very many calls as not crossing, and do not wait for it")
  .option("--seconds <limit>", "the time limit of one black-box run", wholeSeconds, 900)
  .action(run)
  .parseAsync()
  .catch((error: unknown) => complain("bench:suites", error));
