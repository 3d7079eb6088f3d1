import { type Command, InvalidArgumentError, Option } from "commander";
import { parseDuration } from "../../gate/parse-duration.js";
import { define, remote, withLimit } from "./define.js";
import { isUuid, parseDigest, parseUuid } from "./parse-arguments.js";

const actions = () => import("../actions/challenge.js");

export function registerChallengeCommands(program: Command, task: Command): void {
  withLimit(define(task, "beliefs", "list what is believed of a task and its jobs, least confident first", '"$TASK"'))
    .argument("<id>", "the task's id on the service, or its digest", parseTask)
    .action(remote(async () => (await actions()).beliefs));

  define(
    program,
    "challenge",
    "Screen old tasks again and replay old verdicts, in other orders and under other hash seeds. A contradiction " +
      "freezes the jobs that rest on it, and makes an erratum. Exits with 1 if there was one, or else with 2 if " +
      "some challenge could not tell.",
    "",
    "--budget 10m",
    '--job "$JOB"',
    "--show",
  )
    .summary("as the operator: try to refute what the service believes")
    .option("--budget <time>", "the workers' time that it may use (default: the service's setting)", parseBudget)
    .option("--task <id>", "only this task and its verdicts, by its id or digest", parseTask)
    .addOption(new Option("--job <id>", "only this job's task and verdict").argParser(parseDigest).conflicts("task"))
    .addOption(
      new Option("--show [pass]", "start none, but show an earlier pass (default: the latest)")
        .argParser(parseUuid)
        .conflicts(["budget", "task", "job"]),
    )
    .option("--no-wait", "do not wait for the pass to end")
    .action(remote(async () => (await actions()).challenge));
}

function parseBudget(text: string): number {
  const seconds = parseDuration(text);
  if (seconds < 1 || seconds > parseDuration("7d")) throw new InvalidArgumentError("Give a time from 1s to 7d.");
  return seconds;
}

function parseTask(text: string): string {
  const name = text.trim().toLowerCase();
  if (isUuid(name) || /^[0-9a-f]{64}$/.test(name)) return name;
  throw new InvalidArgumentError("Give the task's id, or all 64 hex digits of its digest.");
}
