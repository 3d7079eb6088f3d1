import { decodeText } from "../../../verifier-js/encoding/decode-text.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { readFileStart } from "../verify/read-file-start.js";

/** A file comes before the variable. No refusal shows the file's name, which may be the token given by mistake. */
export async function readToken(file: string | undefined, env: NodeJS.ProcessEnv): Promise<string> {
  const content = file ? await readFileStart(file, "the token", 4096).catch(() => undefined) : undefined;
  const token = (file ? content && decodeText(content) : env.FIXBOND_TOKEN)?.trim();
  if (token && /^[!-~]{1,1000}$/.test(token)) return token;
  const hint = "Set FIXBOND_TOKEN to a worker's token, or give --token-file a file that holds it alone.";
  if (file)
    throw new Refusal("TOKEN_FILE_INVALID", "--token-file does not name a readable file with a token.", { hint });
  if (token) throw new Refusal("TOKEN_MALFORMED", "FIXBOND_TOKEN holds more than a token.", { hint });
  throw new Refusal("TOKEN_MISSING", "No token is given.", { hint });
}
