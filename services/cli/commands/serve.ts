import type { Command } from "commander";
import { examples } from "../output.js";
import { SETTING_NAMES, type SettingFlags } from "../serve/setting-names.js";

export function registerServe(program: Command): void {
  const serve = program
    .command("serve")
    .description("run the service: its API, web pages, database, queue, ledger and a worker")
    .addHelpText(
      "after",
      examples(
        "fixbond serve",
        "fixbond serve --chain shadow --port 0",
        "fixbond serve --public-url https://fixbond.example.com --trust-proxy 127.0.0.1 --workers 0",
      ),
    );
  // Commander is not told of the variables: it would take FIXBOND_PRIVATE_WEBHOOKS=false for a yes.
  for (const [flag, variable, help] of Object.values(SETTING_NAMES)) serve.option(flag, `${help} (env: ${variable})`);
  serve
    .option("--json", "print one JSON object, on one line, once it is ready")
    .action(async (flags: SettingFlags) => (await import("../serve/serve.js")).serve(flags));
  serve
    .command("token")
    .description("issue a new operator token, to whoever can read the data folder")
    .option("--json", "print one JSON object")
    .addHelpText("after", examples("export FIXBOND_TOKEN=$(fixbond serve token)"))
    .action(async (_options, command: Command) => (await import("../serve/token.js")).token(command.optsWithGlobals()));
}
