import { createInterface } from "node:readline";
import { Writable } from "node:stream";
import { decodeText } from "../../../verifier-js/encoding/decode-text.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { readFileStart } from "../verify/read-file-start.js";

/** From a file's first line or from the terminal. Never from an argument, which other users could see. */
export async function readPassphrase(
  file: string | undefined,
  use: "new" | "existing",
  of = "the root key",
): Promise<string> {
  if (file !== undefined) {
    const text = decodeText(await readFileStart(file, "the passphrase file"));
    if (text === undefined) throw missing(`The passphrase file ${file} is not text.`);
    return text.replace(/\r?\n[^]*/, "");
  }
  if (!process.stdin.isTTY) throw missing("There is no terminal on which to ask for the passphrase.");
  const [passphrase = "", again = passphrase] = await askUnseen(
    use === "new" ? [`New passphrase for ${of}: `, "Again: "] : [`Passphrase of ${of}: `],
  );
  if (again !== passphrase) throw missing("The two passphrases differ.");
  return passphrase;
}

async function askUnseen(prompts: readonly string[]): Promise<string[]> {
  const noEcho = new Writable({ write: (_chunk, _encoding, done) => done() });
  const terminal = createInterface({ input: process.stdin, output: noEcho, terminal: true, historySize: 0 });
  const lines = terminal[Symbol.asyncIterator]();
  const answers: string[] = [];
  try {
    for (const prompt of prompts) {
      process.stderr.write(prompt);
      const line = await lines.next();
      process.stderr.write("\n");
      if (line.done) throw missing("No passphrase was given.");
      answers.push(line.value);
    }
    return answers;
  } finally {
    terminal.close();
  }
}

function missing(message: string): Refusal {
  return new Refusal("PASSPHRASE_NEEDED", message, { hint: "Type it on a terminal, or give --passphrase-file." });
}
