import type { Command } from "commander";
import { isolationOption } from "../../gate/isolation-option.js";
import { withWindowOptions } from "../../gate/window-options.js";
import { define, remote, withKeyCheck, withLimit } from "./define.js";
import { collect, parseDigest, parseUuid } from "./parse-arguments.js";

const TASK = ["<id>", "the task's id on the service", parseUuid] as const;

export function registerTaskCommands(task: Command): void {
  const actions = () => import("../actions/tasks.js");
  task.commandsGroup("On a service:");
  define(task, "upload", "upload a task and show its screening; exits with 2 if it is not admitted", "my-task")
    .argument("<task>", "the task's folder, or a tar.gz or zip of it")
    .option("--no-wait", "do not wait for the screening")
    .action(remote(async () => (await actions()).upload));
  withLimit(define(task, "list", "list your tasks", "")).action(remote(async () => (await actions()).list));
  define(task, "show", "show a task's screening", '"$TASK"')
    .argument(...TASK)
    .option("--wait", "wait for the screening, and exit with 2 if the task is not admitted")
    .action(remote(async () => (await actions()).show));
  define(task, "approve", "record that a person read the screened tests and accepts any warnings", '"$TASK"')
    .argument(...TASK)
    .option("--digest <hex>", "approve only if this is the sealed task", parseDigest)
    .action(remote(async () => (await actions()).approve));
  define(task, "fetch", "download your sealed task, for `verify --task` and `replay`", '"$TASK" --out sealed')
    .argument(...TASK)
    .requiredOption("--out <dir>", "a folder that is new or empty")
    .action(remote(async () => (await actions()).fetchTask));
  define(task, "erase", "erase a finished task for good, with its hidden tests and accepted fixes", '"$TASK"')
    .argument(...TASK)
    .option("--discard-fixes", "also if a fix has never been downloaded")
    .action(remote(async () => (await actions()).erase));
}

export function registerPost(program: Command): void {
  const post = define(
    program,
    "post",
    "as a client: upload a task, open a job on it and fund it; exits with 2 if the task is not admitted",
    "my-task --bounty 100 --deposit 5",
    '"$TASK" --bounty 250.5 --invite "$AGENT" --dispute-window 12h',
  )
    .summary("as a client: post a bug with a bounty")
    .argument("<task>", "the task's folder, a tar.gz or zip of it, or the id of one that you have uploaded")
    .requiredOption("--bounty <amount>", "in token units")
    .option("--deposit <amount>", "what the agent stakes", "0")
    .option("--bond <amount>", "what a dispute stakes (default: a tenth of the bounty)")
    .option("--reviewer <address>", "who decides holds (default: one from the roster)")
    .option("--invite <address>", "an agent who may claim; repeatable (default: anyone)", collect)
    .option("--label <text>", "shadow mode: your own text for the invoice lines")
    .option("--no-fund", "only get the terms; `fixbond job fund` funds them");
  withKeyCheck(withWindowOptions(post.addOption(isolationOption()))).action(
    remote(async () => (await import("../actions/post.js")).post),
  );
}
