import { type Command, InvalidArgumentError, Option } from "commander";
import { GRACE_DAYS, LIST_DAYS, type Role, ROLES } from "../../signing/keys/key-rules.js";
import type { KeyOptions } from "../keys/actions.js";
import { examples } from "../output.js";

const MAX_DAYS = 3650;
const PASSPHRASE = ["--passphrase-file <file>", "read the passphrase from this file, or - for standard input"] as const;
const REPLACE = ["--replace-root", "switch from the root that this data folder already has"] as const;
const COMMAND = ["[command...]", "a program that signs standard input with --key, in place of a key file"] as const;
const EXTERNAL = ["--key <key>", "the public key that the program signs for, or a file that holds it"] as const;
const GRACE = [
  "--grace-days <n>",
  `how long a retired key may still sign (default: ${GRACE_DAYS}; 0 for development keys)`,
  days(0),
] as const;

const actions = () => import("../keys/actions.js");

export function registerKeys(program: Command): void {
  const keys = program.command("keys").description("manage the root key and the keys that sign receipts");
  keys.addHelpText("after", examples("fixbond keys root", "fixbond keys list", "fixbond keys rotate --role local"));
  registerHostCommands(keys);
  registerRootCommands(keys);
}

function registerHostCommands(keys: Command): void {
  define(keys, "root", "print the root public key, which is all that a verifier needs", "> root.pub").action(
    async (options: KeyOptions) => (await actions()).printRoot(options),
  );
  define(keys, "list", "show the working keys", "--json").action(async (options: KeyOptions) =>
    (await actions()).showList(options),
  );
  define(keys, "export", "print the signed key list, for `keys install` and `verify --keys`", "> keys.json").action(
    async () => (await actions()).exportList(),
  );
  define(keys, "new", "make a key on this host and print its public key", "> host.pub", "--key hsm.pub -- hsm-sign")
    .argument(...COMMAND)
    .option(...EXTERNAL)
    .addOption(roleOption("what the key is for, which decides its algorithm"))
    .action(async (command: string[], options: KeyOptions & { role: Role }) =>
      (await actions()).newKey(command, options),
    );
  define(
    keys,
    "wallet",
    "print the address that pays the service's gas; first use makes its key",
    "--json",
    "--key kms.pub -- kms-sign",
  )
    .argument(...COMMAND)
    .option(...EXTERNAL)
    .action(async (command: string[], options: KeyOptions) => (await actions()).wallet(command, options));
  define(keys, "install", "take up a key list that the root signed elsewhere", "keys.json --root root.pub")
    .argument("<list>", "a file from `fixbond keys export`")
    .option("--root <key>", "the root public key, or a file that holds it; needed the first time")
    .option(...REPLACE)
    .action(async (list: string, options: KeyOptions) => (await actions()).install(list, options));
  define(
    keys,
    "prove",
    "print a receipt with the proof that it is older than its key's theft",
    "receipt.json > proven.json",
  )
    .argument("<receipt>", "a receipt with terms, or - for standard input")
    .action(async (receipt: string) => (await import("../keys/prove-receipt.js")).proveReceipt(receipt));
}

function registerRootCommands(keys: Command): void {
  define(keys, "init", "make a root key for offline keeping, under a passphrase", "--root-file root.key")
    .requiredOption("--root-file <file>", "where to write the encrypted root")
    .option(...PASSPHRASE)
    .option(...REPLACE)
    .action(async (options: KeyOptions & { rootFile: string }) => (await actions()).init(options));
  defineIssue(keys, "issue", "add a working key to the list");
  defineIssue(keys, "rotate", "add a working key and retire the others of its role").option(...GRACE);
  defineChange(keys, "retire", "end a key's use; its receipts stay valid", "3f9a01bc")
    .argument("<id>", "the key's id, or its first 8 digits")
    .option(...GRACE)
    .action(async (id: string, options: KeyOptions) =>
      (await actions()).change({ kind: "retire", id, graceDays: options.graceDays }, options),
    );
  defineChange(
    keys,
    "revoke",
    "mark a key as compromised; its receipts are refused",
    "3f9a01bc",
    "3f9a01bc --last-good checkpoint.txt",
  )
    .argument("<id>", "the key's id, or its first 8 digits")
    .option("--last-good <file>", "a signed checkpoint from before the theft; the receipts in it still stand")
    .action(async (id: string, options: KeyOptions) => (await actions()).revoke(id, options));
  defineChange(keys, "renew", "sign the same keys again with a later expiry", "--days 90").action(
    async (options: KeyOptions) => (await actions()).change({ kind: "renew" }, options),
  );
}

function define(keys: Command, name: string, description: string, ...uses: string[]): Command {
  return keys
    .command(name)
    .description(description)
    .option("--json", "print one JSON object")
    .addHelpText("after", examples(...uses.map((use) => `fixbond keys ${name} ${use}`)));
}

function defineChange(keys: Command, name: string, description: string, ...uses: string[]): Command {
  return define(keys, name, description, ...uses.map((use) => `${use} --root-file root.key`))
    .option("--root-file <file>", "the encrypted root; development keys need none")
    .option(...PASSPHRASE)
    .option("--days <n>", `how long the new list lasts (default: ${LIST_DAYS})`, days(1));
}

function defineIssue(keys: Command, kind: "issue" | "rotate", description: string): Command {
  return defineChange(
    keys,
    kind,
    description,
    "--role local --key host.pub",
    "--role witness --name example.org/witness --key witness.pub",
  )
    .addOption(roleOption("what the key may sign"))
    .option("--name <name>", "a witness's name, or for the first journal key the journal's origin")
    .option("--key <key>", "a public key from `fixbond keys new`, or its file (default: a new key on this host)")
    .action(async (options: KeyOptions & { role: Role }) => (await actions()).issue(kind, options));
}

function roleOption(description: string): Option {
  return new Option("--role <role>", description).choices(ROLES).default("local");
}

function days(least: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= MAX_DAYS) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${MAX_DAYS}.`);
  };
}
