import { type Command, InvalidArgumentError, Option } from "commander";

/** Which ledger a command uses. */
export interface LedgerOptions {
  /** `local`, `shadow` or an RPC URL. */
  readonly chain: string;
  readonly contract?: string | undefined;
  readonly fromBlock?: number | undefined;
  readonly confirmations?: number | undefined;
}

export function withChainOptions(command: Command): Command {
  return command
    .addOption(new Option("--chain <chain>", "local, shadow, or an RPC URL").env("FIXBOND_CHAIN").default("local"))
    .option("--confirmations <n>", "with an RPC URL: blocks to wait for (default: the network's)", wholeNumber(1));
}

export function withLedgerOptions(command: Command): Command {
  return withChainOptions(command)
    .addOption(new Option("--contract <address>", "the escrow (default: the last deployed)").env("FIXBOND_CONTRACT"))
    .option("--from-block <n>", "the block of its deployment, where searches of its logs stop", wholeNumber(0));
}

function wholeNumber(least: number): (text: string) => number {
  return (text) => {
    if (/^\d{1,15}$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`Give a whole number, ${least} or more.`);
  };
}
