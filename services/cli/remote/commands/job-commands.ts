import { type Command, Option } from "commander";
import { STATES } from "../../../escrow/job.js";
import { parseDuration } from "../../gate/parse-duration.js";
import { define, JOB, remote, withChain, withKeyCheck, withLimit, withRoot } from "./define.js";

const RECEIPT_OUT = ["--out <file>", "write the receipt here, as well as into the data folder"] as const;

export function registerJobCommands(program: Command): void {
  const reads = () => import("../actions/read-jobs.js");
  const moves = () => import("../actions/move-money.js");
  const job = program.command("job").description("list, fund, claim, download and dispute jobs on a service");
  const forJob = (name: string, description: string, use = ""): Command =>
    define(job, name, description, `"$JOB" ${use}`).argument(...JOB);

  withLimit(define(job, "list", "list the open jobs, or your own", "", "--mine --state held"))
    .option("--mine", "your own jobs, in any state")
    .addOption(new Option("--state <state>", "only jobs in this state").choices(["unfunded", "lapsed", ...STATES]))
    .action(remote(async () => (await reads()).list));
  forJob("show", "show a job, its bug report and what comes next").action(remote(async () => (await reads()).show));
  withKeyCheck(forJob("fund", "client: put up the bounty"))
    .option("--label <text>", "shadow mode: your own text for the invoice lines")
    .action(remote(async () => (await moves()).fund));
  withChain(forJob("cancel", "client: end a job that nobody has claimed")).action(
    remote(async () => (await moves()).cancel),
  );
  withKeyCheck(forJob("claim", "agent: take a job, for its deposit")).action(remote(async () => (await moves()).claim));
  forJob("download", "agent: get the bug report and the repo", "--out work")
    .requiredOption("--out <dir>", "a folder that is new or empty")
    .action(remote(async () => (await reads()).download));
  withChain(forJob("dispute", "client or agent: ask for a review, for a bond", '--reason "It hard-codes the cases."'))
    .option("--reason <text>", "your statement to the reviewer")
    .addOption(new Option("--reason-file <file>", "the same, from a file or - for standard input").conflicts("reason"))
    .action(remote(async () => (await moves()).dispute));
  withRoot(forJob("receipt", "save a job's receipt, and verify it if you give a root", "--out receipt.json"))
    .option(...RECEIPT_OUT)
    .action(remote(async () => (await reads()).receipt));
  forJob("fix", "client: get the accepted fix, as a diff", "--out fix.patch")
    .requiredOption("--out <file>", "a new file")
    .action(remote(async () => (await reads()).fix));
}

export function registerSubmitAndWait(program: Command): void {
  const withWaiting = (command: Command): Command =>
    withRoot(command)
      .option("--settled", "wait for the settlement; exit with 0 for pay, 1 for refund and 2 for unwind")
      .option("--timeout <time>", "give up after this long, such as 10m, and exit with 4", parseDuration)
      .option(...RECEIPT_OUT);

  const submit = define(program, "submit", "as an agent: submit your one patch for a job", '"$JOB" work --wait')
    .argument(...JOB)
    .argument("<patch>", "a diff, - for standard input, or the folder from `fixbond job download` with your edits")
    .option("--wait", "then wait for the verdict, as `fixbond wait` does");
  withChain(withWaiting(submit)).action(remote(async () => (await import("../actions/submit.js")).submit));

  const description = "follow a job to its verdict; exits with 0 for PASS, 1 for FAIL and 2 for INCONCLUSIVE";
  withWaiting(define(program, "wait", description, '"$JOB" --out receipt.json', '"$JOB" --settled --timeout 4d'))
    .summary("follow a job to its verdict")
    .argument(...JOB)
    .action(remote(async () => (await import("../actions/wait.js")).wait));
}
