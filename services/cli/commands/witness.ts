import { type Command, InvalidArgumentError } from "commander";
import { examples } from "../output.js";
import type { ServeOptions } from "../witness/serve.js";

export function registerWitness(program: Command): void {
  const witness = program.command("witness").description("cosign another party's journal, and refuse a forked history");
  witness.addHelpText(
    "after",
    examples("fixbond witness init example.org/witness", "fixbond witness serve --log journal.vkey"),
  );
  witness
    .command("init")
    .description("make the witness's key, and print the verifier key for the journal's operator")
    .argument("<name>", "a name for the witness, such as a URL without its scheme")
    .option("--json", "print one JSON object")
    .addHelpText("after", examples("fixbond witness init example.org/witness > witness.vkey"))
    .action(async (name: string, options: { json?: true }) => (await import("../witness/key.js")).key(name, options));
  witness
    .command("key")
    .description("print the witness's verifier key again")
    .option("--json", "print one JSON object")
    .addHelpText("after", examples("fixbond witness key > witness.vkey"))
    .action(async (options: { json?: true }) => (await import("../witness/key.js")).key(undefined, options));
  witness
    .command("serve")
    .description("answer C2SP tlog-witness requests until interrupted")
    .requiredOption("--log <keys...>", "each log's key as `fixbond journal key` prints it, or files with one on a line")
    .option("--host <address>", "the address to listen on", "127.0.0.1")
    .option("--port <n>", "the port to listen on; 0 picks a free one", port, 7380)
    .option("--json", "print one JSON object once it listens")
    .addHelpText("after", examples("fixbond witness serve --log journal.vkey --port 7380"))
    .action(async (options: ServeOptions) => (await import("../witness/serve.js")).serve(options));
}

function port(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError("Give a whole number from 0 to 65535.");
}
