import { type Command, InvalidArgumentError } from "commander";
import type { GradeOptions } from "../grade/grade.js";
import { examples } from "../output.js";
import { sandboxOption } from "../watched.js";

const MOST_JOBS = 256;

export function registerGrade(program: Command): void {
  program
    .command("grade")
    .summary("judge a file of SWE-bench predictions")
    .description(
      "Judge a file of SWE-bench predictions, and write a receipt for each and a summary. Run it again to resume. " +
        "Exits with 0 if each is resolved, unresolved or empty, and with 2 if any is inconclusive or an error.",
    )
    .argument("<tasks>", "a folder of tasks, each named by its instance id")
    .argument("<predictions>", "JSON Lines, a list or a map; or - for standard input")
    .option("--out <folder>", "where the results go (default: NAME.grades for NAME.jsonl)")
    .option("--jobs <n>", "how many patches to judge at once (default: a third of the cores, at least 2)", parseJobs)
    .addOption(sandboxOption())
    .option("--json", "print the summary as one JSON object")
    .addHelpText(
      "after",
      examples(
        "fixbond grade tasks preds.jsonl",
        "fixbond grade tasks preds.json --out run-7 --json | jq .resolved_ids",
      ),
    )
    .action(async (tasks: string, predictions: string, options: GradeOptions) => {
      const { grade } = await import("../grade/grade.js");
      process.exitCode = await grade(tasks, predictions, options);
    });
}

function parseJobs(text: string): number {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= MOST_JOBS) return Number(text);
  throw new InvalidArgumentError(`Give a whole number from 1 to ${MOST_JOBS}.`);
}
