import { type Command, Option } from "commander";
import { OUTCOMES } from "../../../escrow/job.js";
import { define, JOB, remote, withLimit, withWallet } from "./define.js";
import { parseDigest } from "./parse-arguments.js";

export function registerReviewCommands(program: Command): void {
  const actions = () => import("../actions/review.js");
  const review = program.command("review").description("as a reviewer: read and decide held jobs");
  withLimit(define(review, "list", "list the jobs held for you, nearest deadline first", "")).action(
    remote(async () => (await actions()).list),
  );
  define(review, "show", "show a held job's evidence", '"$JOB"')
    .argument(...JOB)
    .action(remote(async () => (await actions()).show));
  define(review, "fetch", "download a held job, to replay it", '"$JOB" --out held')
    .argument(...JOB)
    .requiredOption("--out <dir>", "a folder that is new or empty")
    .action(remote(async () => (await actions()).fetchHold));
  const outcome = new Option("--outcome <outcome>", "pay the agent, refund the client, or unwind both");
  withWallet(define(review, "decide", "sign and post your decision", '"$JOB" --outcome pay --reason "It is right."'))
    .argument(...JOB)
    .addOption(outcome.choices(OUTCOMES).makeOptionMandatory())
    .option("--reason <text>", "why")
    .addOption(new Option("--reason-file <file>", "why, from a file or - for standard input").conflicts("reason"))
    .option("--receipt <id>", "sign only if this is the job's receipt", parseDigest)
    .option("--out <file>", "write the signed decision here too, for `fixbond verify --decision`")
    .option("--again", "sign although you have signed another decision for this job")
    .action(remote(async () => (await actions()).decide));
}
