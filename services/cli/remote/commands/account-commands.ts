import type { Command } from "commander";
import { withWalletOptions } from "../../wallet/wallet-options.js";
import { define, remote, withChain, withLimit } from "./define.js";
import { collect, parseUuid } from "./parse-arguments.js";

/** Returns the `account` command, to which the operator's are added. */
export function registerAccountCommands(program: Command): Command {
  const actions = () => import("../actions/account.js");
  const account = program.command("account").description("your account on a service, and its wallet");
  define(account, "show", "show your account and its balances", "").action(remote(async () => (await actions()).show));
  withWalletOptions(define(account, "wallet", "prove that a wallet is yours, by a signature", "--wallet agent")).action(
    remote(async () => (await actions()).proveWallet),
  );
  define(account, "faucet", "on the local chain: get test tokens and gas", "").action(
    remote(async () => (await actions()).faucet),
  );
  withChain(define(account, "withdraw", "on a chain: collect what settled jobs have credited", "")).action(
    remote(async () => (await actions()).withdraw),
  );
  return account;
}

export function registerWebhookCommands(program: Command): void {
  const actions = () => import("../actions/webhooks.js");
  const id = ["<id>", "the webhook's id", parseUuid] as const;
  const webhook = program.command("webhook").description("hear of your jobs' verdicts, holds and settlements");
  define(webhook, "add", "add a webhook, and print its secret", "https://example.com/hook --event job.settled")
    .argument("<url>", "where events are posted")
    .option("--event <type>", "job.judged, job.held or job.settled; repeatable (default: all)", collect)
    .action(remote(async () => (await actions()).add));
  define(webhook, "list", "list your webhooks", "").action(remote(async () => (await actions()).list));
  withLimit(define(webhook, "deliveries", "list what was sent to a webhook, and how it went", '"$WEBHOOK"'))
    .argument(...id)
    .action(remote(async () => (await actions()).deliveries));
  define(webhook, "remove", "remove a webhook", '"$WEBHOOK"')
    .argument(...id)
    .action(remote(async () => (await actions()).remove));
}
