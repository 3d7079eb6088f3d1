import { type Command, Option } from "commander";
import { parseDuration } from "../gate/parse-duration.js";
import { examples } from "../output.js";
import { sandboxOption } from "../watched.js";
import type { PruneOptions } from "../worker/prune.js";
import type { WorkerOptions } from "../worker/read-settings.js";

export function registerWorker(program: Command): void {
  const worker = program
    .command("worker")
    .summary("screen tasks and run patches for a service")
    .description(
      "Screen tasks and run patches for a service, until stopped. " +
        "It needs REDIS_URL, and a worker's token in FIXBOND_TOKEN or a file.",
    )
    .addOption(new Option("--server <url>", "the service's address").env("FIXBOND_SERVER"))
    .addOption(new Option("--token-file <file>", "a file that holds the token").env("FIXBOND_TOKEN_FILE"))
    .addOption(new Option("--concurrency <n>", "attempts at once").env("FIXBOND_CONCURRENCY").default("1"))
    .addOption(
      new Option("--grace <time>", "how long running attempts may go on after SIGTERM")
        .argParser(parseDuration)
        .default(60, "60s"),
    )
    .option("--allow-http", "take hidden tests over plain HTTP from another host")
    .addOption(sandboxOption())
    .addHelpText(
      "after",
      examples(
        "REDIS_URL=rediss://:PASSWORD@redis.example.com fixbond worker --server https://fixbond.example.com --token-file worker.token",
      ),
    )
    .action(async (options: WorkerOptions) => (await import("../worker/run-worker.js")).runWorker(options));
  worker
    .command("prune")
    .description("delete the data folder's caches that have gone unused; safe beside running work")
    .addOption(new Option("--unused-for <time>", "at least 1d").argParser(parseDuration).default(30 * 86_400, "30d"))
    .option("--dry-run", "only say what would go")
    .option("--json", "print one JSON object")
    .addHelpText("after", examples("fixbond worker prune --unused-for 7d"))
    .action(async (options: PruneOptions) => (await import("../worker/prune.js")).prune(options));
  worker
    .command("child", { hidden: true })
    .description("the worker that `fixbond serve` starts")
    .action(async () => (await import("../worker/run-child.js")).runChild());
}
