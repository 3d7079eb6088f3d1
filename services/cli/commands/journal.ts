import type { Command } from "commander";
import type { ProveOptions } from "../journal/prove.js";
import type { VerifyOptions } from "../journal/verify.js";
import { examples } from "../output.js";

const SETTINGS = `
Settings:
  DATABASE_URL       the PostgreSQL database (default: a private one in FIXBOND_HOME)
  FIXBOND_WITNESSES  NAME=URL for each witness in the key list, with spaces between`;

export function registerJournal(program: Command): void {
  const journal = program.command("journal").description("export and audit the gate's journal");
  journal.addHelpText(
    "after",
    `${examples("fixbond journal status", "fixbond journal export --out journal.jsonl")}\n${SETTINGS}`,
  );
  const define = (name: string, description: string, ...uses: string[]): Command =>
    journal
      .command(name)
      .description(description)
      .option("--json", "print one JSON object")
      .addHelpText("after", examples(...uses.map((use) => `fixbond journal ${name} ${use}`)));

  define("status", "show the journal's size, its last checkpoint, and how far each witness is behind", "--json").action(
    async (options: { json?: true }) => (await import("../journal/status.js")).status(options),
  );
  define("key", "print the journal's verifier key, which a witness needs", "> journal.vkey").action(
    async (options: { json?: true }) => (await import("../journal/key.js")).key(options),
  );
  define("checkpoint", "sign a checkpoint, send it to the witnesses and print it", "> checkpoint.txt").action(
    async (options: { json?: true }) => (await import("../journal/checkpoint.js")).checkpoint(options),
  );
  define(
    "export",
    "write every entry, with checkpoints and the key list",
    "--out journal.jsonl",
    "| gzip > journal.jsonl.gz",
  )
    .option("--out <file>", "where to write it (default: standard output)")
    .action(async (options: { out?: string; json?: true }) => (await import("../journal/export.js")).exportTo(options));
  define(
    "verify",
    "check an export offline, and name its first bad entry; exits with 0 if it is intact and 1 if not",
    "journal.jsonl --root root.pub --checkpoint checkpoint.txt",
  )
    .argument("<export>", "a file from `fixbond journal export`, or - for standard input")
    .requiredOption("--root <key>", "the root key as `fixbond keys root` prints it, or a file that holds it")
    .option("--checkpoint <file>", "a checkpoint of your own that the export must extend; repeatable", collect)
    .option("--keys <file>", "a newer key list, to learn of keys that were revoked since")
    .action(async (path: string, options: VerifyOptions) =>
      (await import("../journal/verify.js")).verify(path, options),
    );
  define(
    "prove",
    "print a receipt with a proof for a stolen key's last good checkpoint, or else for the newest checkpoint",
    "receipt.json --checkpoint last-good.txt --out receipt.json",
    "receipt.json --checkpoint last-good.txt --export journal.jsonl > proven.json",
    "receipt.json > witnessed.json",
  )
    .argument("<receipt>", "the receipt's file, or - for standard input")
    .option("--checkpoint <file>", "the last good checkpoint")
    .option("--export <file>", "with --checkpoint, take the entries from an export, and use no database")
    .option("--out <file>", "where to write the receipt (default: standard output)")
    .action(async (path: string, options: ProveOptions) => (await import("../journal/prove.js")).prove(path, options));
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
