import { type Command, Option } from "commander";
import { Refusal } from "../../verdict/diagnostic.js";
import { examples } from "../output.js";
import { withWalletOptions } from "../wallet/wallet-options.js";
import { withLedgerOptions } from "./ledger-options.js";
import { printReport, type Report } from "./report.js";

export function define(escrow: Command, name: string, description: string, ...uses: string[]): Command {
  return escrow
    .command(name)
    .description(description)
    .option("--json", "print one JSON object")
    .addHelpText("after", examples(...uses.map((use) => `fixbond escrow ${name} ${use}`.trim())));
}

/** A command that uses a wallet on a ledger. */
export function defineForParty(escrow: Command, name: string, description: string, ...uses: string[]): Command {
  return withLedgerOptions(withWalletOptions(define(escrow, name, description, ...uses)));
}

export function withTrustOptions(command: Command): Command {
  return command
    .addOption(new Option("--root <key>", "the operator's root key, or a file that holds it").env("FIXBOND_ROOT"))
    .addOption(new Option("--keys <file>", "its key list, which must name the job's key").env("FIXBOND_KEYS"))
    .option("--skip-key-check", "go on without that check");
}

/** An action that loads its code only when it runs, and prints the report. */
export function run(load: () => Promise<(...args: never[]) => Promise<Report>>) {
  return async function (this: Command): Promise<void> {
    const options = this.opts<Record<string, unknown> & { json?: true }>();
    const files = [...this.args, options.passphraseFile, options.reasonFile, options.post, options.keys];
    if (files.filter((file) => file === "-").length > 1) {
      throw new Refusal("USAGE", "Only one file can come from standard input.", { hint: "Name the others." });
    }
    const action = await load();
    printReport(await action(...([...(this.processedArgs as unknown[]), options] as never[])), options);
  };
}
