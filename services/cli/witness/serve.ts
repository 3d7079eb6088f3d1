import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { decodeText } from "../../../verifier-js/encoding/decode-text.js";
import { type NoteKey, SIGNATURE } from "../../../verifier-js/journal/signed-note.js";
import { parseVerifierKey } from "../../../verifier-js/journal/verifier-key.js";
import { WitnessFolder } from "../../journal/witness/witness-folder.js";
import { witnessServer } from "../../journal/witness/witness-server.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { openHome } from "../home.js";
import { printJson, printLines } from "../output.js";
import { readFileStart } from "../verify/read-file-start.js";

export interface ServeOptions {
  readonly log: readonly string[];
  readonly host: string;
  readonly port: number;
  readonly json?: true;
}

/** Returns once it listens. It needs no orderly end: all that it has said is on disk. */
export async function serve({ log, host, port, json }: ServeOptions): Promise<void> {
  const logs = (await Promise.all(log.map(readLogKeys))).flat();
  const folder = await WitnessFolder.open(openHome());
  const warn = (message: string): void => printLines([`${new Date().toISOString()} ${message}`], process.stderr);
  const server = witnessServer({ folder, logs, clock: () => new Date(), warn });
  try {
    await once(server.listen(port, host), "listening");
  } catch (cause) {
    const message = `Cannot listen on ${host}, port ${port}: ${(cause as NodeJS.ErrnoException).code}.`;
    throw new Refusal("LISTEN_FAILED", message, { hint: "Choose another --port or --host." }, { cause });
  }
  const bound = server.address() as AddressInfo;
  const url = `http://${bound.family === "IPv6" ? `[${bound.address}]` : bound.address}:${bound.port}`;
  const origins = [...new Set(logs.map(({ name }) => name))];
  if (json) printJson({ name: folder.key.name, url, logs: origins });
  else printLines([`${folder.key.name} is witnessing ${origins.join(", ")} at ${url}`]);
}

async function readLogKeys(argument: string, position: number): Promise<NoteKey[]> {
  const given = parseVerifierKey(argument, SIGNATURE);
  if (given) return [given];
  const content = await readFileStart(argument, "the key").catch(() => undefined);
  const keys = (content && decodeText(content))?.match(/\S+/g)?.map((word) => parseVerifierKey(word, SIGNATURE));
  if (keys?.every((key) => key !== undefined)) return keys;
  // The argument is not shown: it might be a secret given by mistake.
  throw new Refusal("KEY_INVALID", `--log number ${position + 1} is neither a log's key nor a readable file of them.`, {
    hint: "Give what `fixbond journal key` prints: NAME+ID+KEY.",
  });
}
