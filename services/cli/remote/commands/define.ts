import { type Command, Option } from "commander";
import { run } from "../../escrow/define-command.js";
import type { Report } from "../../escrow/report.js";
import { examples } from "../../output.js";
import { PASSPHRASE_FILE } from "../../wallet/wallet-options.js";
import type { Server, ServerOptions } from "../open-server.js";
import { parseCount, parseDigest } from "./parse-arguments.js";

export const JOB = ["<job>", "the job's id", parseDigest] as const;

export function define(parent: Command, name: string, description: string, ...uses: string[]): Command {
  const path = parent.parent ? `fixbond ${parent.name()} ${name}` : `fixbond ${name}`;
  return withServerOptions(parent.command(name).description(description))
    .option("--json", "print one JSON object")
    .addHelpText("after", examples(...uses.map((use) => `${path} ${use}`.trim())));
}

export function withServerOptions(command: Command): Command {
  return command
    .addOption(new Option("--server <url>", "the service").env("FIXBOND_SERVER").default("http://127.0.0.1:8420"))
    .option("--token-file <file>", "a file that holds your token (default: the value of FIXBOND_TOKEN)");
}

export function withLimit(command: Command): Command {
  return command.option("--limit <n>", "the most to list", parseCount, 100);
}

export function withRoot(command: Command): Command {
  return command.addOption(
    new Option("--root <key>", "the operator's root key, or a file that holds it").env("FIXBOND_ROOT"),
  );
}

export function withWallet(command: Command): Command {
  const wallet = new Option("--wallet <wallet>", "a wallet's name or file (default: the one that your account proved)");
  return command.addOption(wallet.env("FIXBOND_WALLET")).option(...PASSPHRASE_FILE);
}

/** For a command that, on a chain, sends the party's own transaction. */
export function withChain(command: Command): Command {
  return withWallet(command)
    .addOption(new Option("--chain <url>", "an RPC URL (default: the service's local chain)").env("FIXBOND_CHAIN"))
    .addOption(new Option("--contract <address>", "refuse any other escrow contract").env("FIXBOND_CONTRACT"));
}

/** For a command that puts money in. */
export function withKeyCheck(command: Command): Command {
  return withRoot(withChain(command)).option("--skip-key-check", "on a public network: go on without --root");
}

/** A report, with an exit status if that is not 0. */
export interface Ending extends Report {
  readonly status?: number;
}

/** An action that loads its code only when it runs. It gets the server, then its arguments and options. */
export function remote(
  load: () => Promise<(server: Server, ...args: never[]) => Promise<Ending>>,
): ReturnType<typeof run> {
  return run(async () => {
    const [action, { explainApiError, openServer }] = await Promise.all([load(), import("../open-server.js")]);
    return async (...args) => {
      try {
        const ending = await action(await openServer(args.at(-1) as unknown as ServerOptions), ...args);
        process.exitCode = ending.status ?? 0;
        return ending;
      } catch (error) {
        throw explainApiError(error);
      }
    };
  });
}
