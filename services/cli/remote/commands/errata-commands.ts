import type { Command } from "commander";
import { define, remote, withLimit } from "./define.js";
import { parseDigest } from "./parse-arguments.js";

const actions = () => import("../actions/errata.js");

function withFilter(command: Command): Command {
  return command
    .option("--receipt <id>", "only those about this receipt, or its whole task", parseDigest)
    .option("--task <digest>", "only those about this task, or any of its receipts", parseDigest);
}

export function registerErrataCommands(program: Command): void {
  const errata = program.command("errata").description("read and add the signed records of a service's mistakes");
  withLimit(withFilter(define(errata, "list", "list the errata, newest first", "", '--receipt "$RECEIPT"'))).action(
    remote(async () => (await actions()).listErrata),
  );
  withFilter(define(errata, "export", "write the file that `fixbond verify --errata` takes", "--out errata.json"))
    .requiredOption("--out <file>", "where to write it")
    .action(remote(async () => (await actions()).exportErrata));
  define(
    errata,
    "add",
    "operator: sign and publish an erratum, which cannot be taken back",
    '--receipt "$RECEIPT" --happened "An honest fix got a FAIL." --why "A disk was full." --changed "We paid the agent."',
  )
    .option("--receipt <id>", "the receipt that it is about", parseDigest)
    .option("--task <digest>", "or else the task, if it is about all of its receipts", parseDigest)
    .requiredOption("--happened <text>", "what happened")
    .requiredOption("--why <text>", "why it happened")
    .requiredOption("--changed <text>", "what has changed since")
    .option("--unchecked", "for an erased task: go on, though the words cannot be compared with its hidden tests")
    .action(remote(async () => (await actions()).addErratum));
}
