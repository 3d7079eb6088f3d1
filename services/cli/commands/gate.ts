import type { Command } from "commander";
import { withLedgerOptions } from "../escrow/ledger-options.js";
import type { ExportOptions } from "../gate/export.js";
import { isolationOption } from "../gate/isolation-option.js";
import type { JudgeOptions } from "../gate/judge.js";
import type { TermsOptions } from "../gate/terms.js";
import { withWindowOptions } from "../gate/window-options.js";
import type { GateCommandOptions } from "../gate/with-gate.js";
import { examples } from "../output.js";
import { sandboxOption } from "../watched.js";

const JOB = "the job's id, or its terms file";
const TASK = "the task's digest, or the terms file of one of its jobs";
const POLICY = ["--policy <dir>", "the policy's folder (default: the one that comes with fixbond)"] as const;

function define(parent: Command, name: string, description: string, ...uses: string[]): Command {
  const path = parent.name() === "gate" ? "gate" : `gate ${parent.name()}`;
  return parent
    .command(name)
    .description(description)
    .option("--json", "print one JSON object")
    .addHelpText("after", examples(...uses.map((use) => `fixbond ${path} ${name} ${use}`)));
}

export function registerGate(program: Command): void {
  const gate = program.command("gate").description("as the operator: sign terms, judge, freeze, settle and erase");
  gate.addHelpText(
    "after",
    examples(
      "fixbond gate roster add $REVIEWER",
      "fixbond gate terms my-task --client $CLIENT --reviewer $REVIEWER --bounty 100 --out terms.json",
      "fixbond gate judge terms.json fix.patch --out receipt.json",
      "fixbond gate settle terms.json",
    ),
  );
  const action = (name: string, description: string, ...uses: string[]): Command =>
    withLedgerOptions(define(gate, name, description, ...uses)).option(...POLICY);

  registerRoster(gate);

  const terms = action(
    "terms",
    "screen a task, and write signed terms for its client to fund; exits with 2 if the task is not admitted",
    "my-task --client $CLIENT --reviewer $REVIEWER --bounty 100 --deposit 5 --dispute-window 10m --out terms.json",
  )
    .argument("<task>", "the task's folder, or the digest of a task that the gate keeps")
    .requiredOption("--client <address>", "who funds the job")
    .requiredOption("--reviewer <address>", "who decides holds; must be on the roster")
    .requiredOption("--bounty <amount>", "in token units")
    .option("--deposit <amount>", "what the agent stakes", "0")
    .option("--bond <amount>", "what a dispute stakes (default: a tenth of the bounty)")
    .option("--invite <address>", "an agent who may claim; repeatable (default: anyone)", collect)
    .requiredOption("--out <file>", "where to write the terms")
    .addOption(isolationOption().default("bubblewrap"))
    .addOption(sandboxOption())
    .action(async (task: string, options: TermsOptions) => {
      process.exitCode = await (await import("../gate/terms.js")).terms(task, options);
    });
  withWindowOptions(terms);

  action("approve", "record that a person read a task's tests and accepts its warnings", '"$DIGEST"')
    .argument("<task>", TASK)
    .action(async (task: string, options: GateCommandOptions) =>
      (await import("../gate/approve.js")).approve(task, options),
    );

  action(
    "judge",
    "take a job's patch, run it, issue the receipt and post the verdict; exits with 0 for PASS, 1 for FAIL and 2 for INCONCLUSIVE",
    "terms.json fix.patch --out receipt.json",
    "terms.json --patch-missing",
  )
    .argument("<job>", JOB)
    .argument("[patch]", "the file whose digest the agent committed, or - for standard input")
    .option("--patch-missing", "no acceptable patch came: after the grace period, that is a FAIL")
    .option("--out <file>", "write the receipt here, as well as into the data folder")
    .addOption(sandboxOption())
    .action(async (job: string, patch: string | undefined, options: JudgeOptions) => {
      process.exitCode = await (await import("../gate/judge.js")).judge(job, patch, options);
    });

  action("freeze", "hold a judged or disputed job for its reviewer", "terms.json")
    .argument("<job>", JOB)
    .action(async (job: string, options: GateCommandOptions) => (await import("../gate/end.js")).freeze(job, options));
  action("settle", "end a job's state once its time is up: carry out the verdict, or time out", "terms.json")
    .argument("<job>", JOB)
    .action(async (job: string, options: GateCommandOptions) => (await import("../gate/end.js")).settle(job, options));
  action("export", "write a task that you made with `gate terms`, and its seal, for replay", "terms.json --out sealed")
    .argument("<task>", TASK)
    .requiredOption("--out <dir>", "a folder that is new or empty")
    .action(async (task: string, options: ExportOptions) =>
      (await import("../gate/export.js")).exportKept(task, options),
    );
  action("erase", "erase a finished task's files, seal, patches and evidence, for good", "terms.json")
    .argument("<task>", TASK)
    .action(async (task: string, options: GateCommandOptions) =>
      (await import("../gate/erase.js")).erase(task, options),
    );
  define(gate, "status", "show the policy's hash and the second check's rates", "--policy my-policy --json")
    .option(...POLICY)
    .action(async (options: { policy?: string; json?: true }) => (await import("../gate/status.js")).status(options));
}

function registerRoster(gate: Command): void {
  const roster = gate.command("roster").description("keep the list of reviewers whom terms may name");
  roster.addHelpText("after", examples("fixbond gate roster add $REVIEWER", "fixbond gate roster list"));
  const descriptions = { add: "add a reviewer", remove: "remove a reviewer; terms that are signed already stand" };
  for (const change of ["add", "remove"] as const) {
    define(roster, change, descriptions[change], "$REVIEWER")
      .argument("<address>", "the reviewer's address")
      .action(async (address: string, options: { json?: true }) =>
        (await import("../gate/roster.js")).change(change, address, options),
      );
  }
  define(roster, "list", "list the reviewers", "--json").action(async (options: { json?: true }) =>
    (await import("../gate/roster.js")).list(options),
  );
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
