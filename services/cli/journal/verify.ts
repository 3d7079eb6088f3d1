import { formatPublicKey } from "../../../verifier-js/crypto/public-key.js";
import { formatNote } from "../../../verifier-js/journal/signed-note.js";
import { type Broken, type Intact, verifyExport } from "../../journal/audit/verify-export.js";
import { printJson, printLines } from "../output.js";
import { readFileStart } from "../verify/read-file-start.js";
import { readRoot } from "../verify/read-public-key.js";
import { readCheckpoint } from "./read-checkpoint.js";
import { readChunks, requireOneStdin } from "./read-chunks.js";

export interface VerifyOptions {
  readonly root: string;
  readonly keys?: string;
  readonly checkpoint?: readonly string[];
  readonly json?: true;
}

export async function verify(path: string, { root, keys, checkpoint = [], json }: VerifyOptions): Promise<void> {
  requireOneStdin(path, keys, ...checkpoint);
  const result = await verifyExport(readChunks(path), {
    root: formatPublicKey(await readRoot(root)),
    keys: keys === undefined ? undefined : await readFileStart(keys, "the key list"),
    checkpoints: (await Promise.all(checkpoint.map(readCheckpoint))).map(({ note }) => formatNote(note)),
  });
  if (json) printJson(result);
  else printLines(describe(result));
  process.exitCode = result.valid ? 0 : 1;
}

function describe(result: Intact | Broken): string[] {
  if (!result.valid) return [`Not intact: ${result.message} [${result.code}]`, `  hint: ${result.hint}`];
  const { origin, size, root, checkedAgainst, witnesses } = result;
  const extended =
    checkedAgainst.length === 0
      ? "no checkpoint of yours: without --checkpoint, an older or a re-signed history passes too"
      : `your checkpoint of size ${checkedAgainst.join(", ")}`;
  return [
    `Intact: ${origin} at size ${size}`,
    `  root         ${root}`,
    `  extends      ${extended}`,
    ...witnesses.map(
      ({ name, size }) => `  witness      ${name} cosigned ${size === null ? "nothing here" : `size ${size}`}`,
    ),
    ...(witnesses.length === 0 ? ["  witness      none is in the key list"] : []),
    `  revocations  known up to ${result.revocationsKnownUntil}`,
    ...(result.development ? ["DEVELOPMENT KEYS: their root lies unprotected on the host that signed."] : []),
  ];
}
