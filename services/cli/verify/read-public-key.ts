import { parsePublicKey, type PublicKey, signsEnvelopes } from "../../../verifier-js/crypto/public-key.js";
import { decodeText } from "../../../verifier-js/encoding/decode-text.js";
import { HINTS } from "../../../verifier-js/rejection.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { readFileStart } from "./read-file-start.js";

/** A key given as its text, or as the name of a file that holds the text. */
export async function readPublicKey(argument: string): Promise<PublicKey | undefined> {
  const key = parsePublicKey(argument);
  if (key || argument === "-") return key;
  const content = await readFileStart(argument, "the key").catch(() => undefined);
  return content && parsePublicKey(decodeText(content) ?? "");
}

export async function readRoot(argument: string): Promise<PublicKey> {
  const key = await readPublicKey(argument);
  if (key && signsEnvelopes(key.algorithm)) return key;
  // The argument is not shown: it might be a secret given by mistake.
  throw new Refusal("ROOT_INVALID", "--root is neither a public key nor a readable file that holds one.", {
    hint: HINTS.ROOT_INVALID,
  });
}
