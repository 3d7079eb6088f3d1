import type { Command } from "commander";
import { examples } from "../output.js";
import { registerAccountCommands, registerWebhookCommands } from "../remote/commands/account-commands.js";
import { registerChallengeCommands } from "../remote/commands/challenge-commands.js";
import { withRoot, withServerOptions } from "../remote/commands/define.js";
import { registerErrataCommands } from "../remote/commands/errata-commands.js";
import { registerJobCommands, registerSubmitAndWait } from "../remote/commands/job-commands.js";
import { registerOperatorCommands } from "../remote/commands/operator-commands.js";
import { registerReviewCommands } from "../remote/commands/review-commands.js";
import { registerPost, registerTaskCommands } from "../remote/commands/task-commands.js";
import type { McpCommandOptions } from "../remote/serve-mcp.js";

/** The commands that talk to a service. Some of them go under `task`. */
export function registerRemote(program: Command, task: Command): void {
  registerTaskCommands(task);
  registerPost(program);
  registerJobCommands(program);
  registerSubmitAndWait(program);
  registerReviewCommands(program);
  registerOperatorCommands(program, registerAccountCommands(program));
  registerChallengeCommands(program, task);
  registerWebhookCommands(program);
  registerErrataCommands(program);
  withRoot(withServerOptions(program.command("mcp").description("serve fixbond's tools to a model, by MCP on stdio")))
    .addHelpText("after", examples("fixbond mcp --server https://fixbond.example.com --token-file agent.token"))
    .action(async (options: McpCommandOptions) => (await import("../remote/serve-mcp.js")).serveMcp(options));
}
