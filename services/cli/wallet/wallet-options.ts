import { type Command, Option } from "commander";

export const DEFAULT_WALLET = "default";
/** The key admin of a local chain or a shadow ledger. */
export const ADMIN_WALLET = "admin";

export const PASSPHRASE_FILE = [
  "--passphrase-file <file>",
  "read the wallet's passphrase from this file, or - for standard input",
] as const;

export function withWalletOptions(command: Command, byDefault = DEFAULT_WALLET): Command {
  const wallet = new Option("--wallet <wallet>", "a wallet's name or file").env("FIXBOND_WALLET").default(byDefault);
  return command.addOption(wallet).option(...PASSPHRASE_FILE);
}
