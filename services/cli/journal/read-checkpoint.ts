import { decodeText } from "../../../verifier-js/encoding/decode-text.js";
import { parseCheckpoint, type SignedCheckpoint } from "../../../verifier-js/journal/checkpoint.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { readFileStart } from "../verify/read-file-start.js";

/** A checkpoint from a file that an editor or a shell may have saved again. No signature is checked. */
export async function readCheckpoint(path: string): Promise<SignedCheckpoint> {
  const text = decodeText(await readFileStart(path, "the checkpoint")) ?? "";
  const lines = text.split(/\r\n?|\n/).map((line) => line.trimEnd());
  const checkpoint = parseCheckpoint(`${lines.join("\n").trim()}\n`);
  if (checkpoint) return checkpoint;
  const hint = "Give what `fixbond journal checkpoint` or a witness printed, with its blank line and its signatures.";
  throw new Refusal("CHECKPOINT_MALFORMED", `${path} is not a signed checkpoint.`, { hint, path });
}
