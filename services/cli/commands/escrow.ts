import { Argument, type Command, Option } from "commander";
import { OUTCOMES } from "../../escrow/job.js";
import { define, defineForParty, run, withTrustOptions } from "../escrow/define-command.js";
import { withChainOptions, withLedgerOptions } from "../escrow/ledger-options.js";
import { parseDuration } from "../gate/parse-duration.js";
import { examples } from "../output.js";
import { ADMIN_WALLET, withWalletOptions } from "../wallet/wallet-options.js";

const JOB = ["<job>", "the job's id, or its terms file"] as const;

export function registerEscrow(program: Command): void {
  const escrow = program.command("escrow").description("fund, claim, dispute and settle jobs");
  escrow.addHelpText(
    "after",
    examples(
      "fixbond escrow fund terms.json --wallet client",
      "fixbond escrow claim terms.json --wallet agent",
      "fixbond escrow status terms.json",
    ),
  );
  registerJobCommands(escrow.commandsGroup("A job:"));
  registerDecide(escrow);
  registerMoneyCommands(escrow.commandsGroup("Money:"));
  registerLedgerCommands(escrow.commandsGroup("The ledger:"));
}

function registerJobCommands(escrow: Command): void {
  withTrustOptions(defineForParty(escrow, "status", "show a job's next steps, or an account", "terms.json", ""))
    .argument("[what]", "a job's id or terms file, or an address (default: the wallet's)")
    .action(run(async () => (await import("../escrow/actions/status.js")).status));
  withTrustOptions(defineForParty(escrow, "fund", "client: put up the bounty", "terms.json --wallet client"))
    .argument("<terms>", "the signed terms file")
    .option("--label <text>", "shadow mode: your own text for the invoice lines")
    .action(run(async () => (await import("../escrow/actions/client.js")).fund));
  defineForParty(escrow, "cancel", "client: end a job that nobody has claimed", "terms.json --wallet client")
    .argument(...JOB)
    .action(run(async () => (await import("../escrow/actions/client.js")).cancel));
  withTrustOptions(defineForParty(escrow, "claim", "agent: take a job, for its deposit", "terms.json --wallet agent"))
    .argument(...JOB)
    .action(run(async () => (await import("../escrow/actions/agent.js")).claim));
  defineForParty(escrow, "submit", "agent: commit to a patch, once and for all", "terms.json fix.patch --wallet agent")
    .argument(...JOB)
    .argument("<patch>", "the patch's file, or - for standard input")
    .action(run(async () => (await import("../escrow/actions/agent.js")).submit));
  defineForParty(escrow, "dispute", "client or agent: ask for a review, for a bond", "terms.json --wallet client")
    .argument(...JOB)
    .action(run(async () => (await import("../escrow/actions/dispute.js")).dispute));
  defineForParty(escrow, "settle", "anyone: end a job whose window has closed", "terms.json --wallet agent")
    .argument(...JOB)
    .action(run(async () => (await import("../escrow/actions/settle.js")).settle));
}

function registerDecide(escrow: Command): void {
  const signing = ["reason", "reasonFile", "out", "signOnly", "receipt", "again"];
  defineForParty(
    escrow,
    "decide",
    "reviewer: end a held job",
    'terms.json pay --reason "The fix is right." --wallet reviewer --out decision.json',
    "terms.json unwind --reason-file why.txt --wallet reviewer --sign-only --out decision.json",
    "--post decision.json --wallet client",
  )
    .argument("[job]", JOB[1])
    .addArgument(new Argument("[outcome]", "pay the agent, refund the client, or unwind both").choices(OUTCOMES))
    .option("--reason <text>", "why")
    .addOption(new Option("--reason-file <file>", "why, from a file or - for standard input").conflicts("reason"))
    .option("--out <file>", "write the signed decision here too, for `fixbond verify --decision`")
    .option("--sign-only", "sign, and leave the posting to anyone")
    .option("--receipt <id>", "the receipt that you reviewed; with a terms file, --sign-only then needs no ledger")
    .option("--again", "sign although you have signed another decision for this job")
    .addOption(new Option("--post <file>", "post a decision that was signed elsewhere").conflicts(signing))
    .action(run(async () => (await import("../escrow/actions/decide.js")).decide));
}

function registerMoneyCommands(escrow: Command): void {
  defineForParty(escrow, "faucet", "fill a wallet with test tokens", "--wallet client", "2500.5 --wallet client")
    .argument("[amount]", "what it should then hold, in token units", "1000")
    .action(run(async () => (await import("../escrow/actions/faucet.js")).faucet));
  defineForParty(escrow, "withdraw", "collect what settled jobs have credited", "--wallet agent")
    .option("--for <address>", "send another account its credit, and pay the gas")
    .action(run(async () => (await import("../escrow/actions/settle.js")).withdraw));
  define(escrow, "invoices", "export shadow mode's invoice lines as CSV", "--since 2030-01-01 --out january.csv")
    .addOption(new Option("--chain <chain>", "only shadow mode has invoices").choices(["shadow"]))
    .option("--since <date>", "settled from this date or time on, in UTC")
    .option("--until <date>", "settled before this date or time")
    .option("--account <address>", "only lines with this payer or payee")
    .option("--out <file>", "a new file (default: standard output)")
    .action(run(async () => (await import("../escrow/actions/invoices.js")).invoices));
}

function registerLedgerCommands(escrow: Command): void {
  const local = () => import("../escrow/actions/local-chain.js");
  const forAdmin = (name: string, description: string, use: string): Command =>
    withLedgerOptions(withWalletOptions(define(escrow, name, description, use), ADMIN_WALLET));

  define(escrow, "serve", "keep the local chain running, and print its RPC URL", "").action(
    async (options: { json?: true }) => (await local()).serve(options),
  );
  define(escrow, "skip", "move the local chain's clock ahead, to try a time-out", "2h")
    .argument("<time>", "such as 90s, 10m, 2h or 3d", parseDuration)
    .action(run(async () => (await local()).skip));
  const deploy = define(escrow, "deploy", "deploy the contract", "--chain https://sepolia.base.org --wallet admin");
  withChainOptions(withWalletOptions(deploy))
    .option("--token <address>", "the ERC-20 token that it holds (default: a new test token)")
    .option("--settlement-key <address>", "whose terms and verdicts it takes (default: this host's key)")
    .option("--key-admin <address>", "who may change that key, for good (default: the wallet)")
    .option("--again", "deploy although this data folder has a contract on that chain")
    .action(run(async () => (await import("../escrow/actions/deploy.js")).deploy));
  forAdmin("rotate-key", "key admin: make another settlement key current", "--wallet admin")
    .argument("[address]", "the new key (default: this host's newest)")
    .action(run(async () => (await import("../escrow/actions/admin.js")).rotateKey));
  forAdmin("revoke-key", "key admin: end a settlement key for good", '"$STOLEN_KEY" --wallet admin')
    .argument("<address>", "the key")
    .action(run(async () => (await import("../escrow/actions/admin.js")).revokeKey));
}
