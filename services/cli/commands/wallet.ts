import type { Command } from "commander";
import { printReport } from "../escrow/report.js";
import { examples } from "../output.js";
import { DEFAULT_WALLET, PASSPHRASE_FILE } from "../wallet/wallet-options.js";

interface Options {
  readonly json?: true;
  readonly encrypt?: true;
  readonly passphraseFile?: string;
}

const actions = () => import("../wallet/actions.js");

export function registerWallet(program: Command): void {
  const wallets = program.command("wallet").description("make and show a party's own keys");
  wallets.addHelpText("after", examples("fixbond wallet create client", "fixbond wallet address client"));
  const define = (name: string, description: string, ...uses: string[]): Command =>
    wallets
      .command(name)
      .description(description)
      .option("--json", "print one JSON object")
      .addHelpText("after", examples(...uses.map((use) => `fixbond wallet ${name} ${use}`)));
  const WALLET = ["[wallet]", "a name, or a file's path", process.env.FIXBOND_WALLET || DEFAULT_WALLET] as const;

  define("create", "make a key, in a file that only you can read", "client", "./reviewer.json --encrypt")
    .argument(...WALLET)
    .option("--encrypt", "keep it under a passphrase, as an Ethereum keystore; --passphrase-file implies this")
    .option(...PASSPHRASE_FILE)
    .action(async (wallet: string, options: Options) =>
      printReport(await (await actions()).create({ ...options, wallet }), options),
    );
  define("address", "print a wallet's address", "client", "./reviewer.json")
    .argument(...WALLET)
    .option(...PASSPHRASE_FILE)
    .action(async (wallet: string, options: Options) =>
      printReport(await (await actions()).address({ ...options, wallet }), options),
    );
  define("list", "show the wallets in the data folder", "--json").action(async (options: Options) =>
    printReport(await (await actions()).list(), options),
  );
}
