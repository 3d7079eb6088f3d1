import type { PublicKey } from "../../../verifier-js/crypto/public-key.js";
import { decodeText } from "../../../verifier-js/encoding/decode-text.js";
import { COSIGNATURE, type NoteKey } from "../../../verifier-js/journal/signed-note.js";
import { parseVerifierKey } from "../../../verifier-js/journal/verifier-key.js";
import type { ExternalKey } from "../../signing/keys/add-host-key.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { readFileStart } from "../verify/read-file-start.js";
import { readPublicKey } from "../verify/read-public-key.js";

async function optionalKey(argument: string | undefined): Promise<PublicKey | undefined> {
  if (argument === undefined) return undefined;
  const key = await readPublicKey(argument);
  if (key) return key;
  throw new Refusal("KEY_INVALID", "--key is neither a public key nor a readable file that holds one.", {
    hint: "Give the line that `fixbond keys new` prints: `ed25519:` and 64 hex digits, or `secp256k1:` and the 66 of a compressed point.",
  });
}

/** The key to be listed. A witness's may also be the C2SP verifier key that witnesses publish, which has its name. */
export async function namedKey({
  role,
  key: argument,
  name,
}: {
  role: string;
  key?: string;
  name?: string;
}): Promise<{ key: PublicKey | undefined; name: string | undefined }> {
  const published = role === "witness" && argument !== undefined ? await readVerifierKey(argument) : undefined;
  if (!published) return { key: await optionalKey(argument), name };
  if (name !== undefined && name !== published.name) {
    throw new Refusal("KEY_NAME_INVALID", `That witness signs as ${published.name}.`, { hint: "Leave out --name." });
  }
  return { key: { algorithm: "ed25519", publicKey: published.publicKey }, name: published.name };
}

export async function externalKey(
  [program, ...args]: string[],
  argument: string | undefined,
): Promise<ExternalKey | undefined> {
  const key = await optionalKey(argument);
  if (key && program !== undefined) return { key, command: [program, ...args] };
  if (!key && program === undefined) return undefined;
  throw new Refusal("USAGE", "An external key needs both --key and a signing command.", {
    hint: "Give both, as in `fixbond keys new --key hsm.pub -- /usr/local/bin/hsm-sign`, or neither.",
  });
}

async function readVerifierKey(argument: string): Promise<NoteKey | undefined> {
  const key = parseVerifierKey(argument, COSIGNATURE);
  if (key || argument === "-") return key;
  const content = await readFileStart(argument, "the key").catch(() => undefined);
  return content && parseVerifierKey(decodeText(content) ?? "", COSIGNATURE);
}
