import { hexToBytes } from "@noble/hashes/utils.js";
import { addressOf, recoverKey } from "../../../verifier-js/crypto/secp256k1.js";
import type { FileContent } from "../../../verifier-js/encoding/read-json-file.js";
import { address, evmSignature } from "../../../verifier-js/format/scalars.js";
import { array, closedObject, type TypeOf } from "../../../verifier-js/format/shape.js";
import { jobId, termsShape } from "../../../verifier-js/format/terms.js";
import { invitations } from "../../escrow/invitations.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { readFileStart } from "../verify/read-file-start.js";
import { parseShapedFile } from "./parse-shaped-file.js";

/** So many fit the limit on a JSON file, also in UTF-16. */
export const MAX_INVITED = 5000;

const HINT = "Give the file that `fixbond gate terms` wrote, with nothing changed.";

const signedTermsShape = closedObject(
  { terms: termsShape, signature: evmSignature },
  { invited: array(address, 0, MAX_INVITED) },
);

/** What the operator hands to a client and to agents. `invited` holds the addresses behind the terms' Merkle root. */
export type SignedTerms = TypeOf<typeof signedTermsShape>;

/** The file's text. */
export function formatTermsFile({ terms, signature, invited = [] }: SignedTerms): string {
  const text = `${JSON.stringify({ terms, signature, ...(invited.length > 0 && { invited }) }, null, 2)}\n`;
  // What is written can be read.
  parseTermsFile(text, "the new terms");
  return text;
}

export async function readTermsFile(path: string): Promise<SignedTerms> {
  return parseTermsFile(await readFileStart(path, "the terms file"), path);
}

/** Whose signature it is, only the ledger can say: altered terms look like a stranger's. */
export function parseTermsFile(content: FileContent, path: string): SignedTerms {
  const details = { hint: HINT, path };
  const file = parseShapedFile(content, signedTermsShape, {
    what: "The terms file",
    code: "TERMS_FILE_INVALID",
    ...details,
  });
  if (invitations(file.invited ?? []).root !== file.terms.invited) {
    throw new Refusal("TERMS_FILE_INVALID", "The invited addresses are not those that the terms commit to.", details);
  }
  return file;
}

/** The address that signed, if the signature is one at all. */
export function signerOfTerms({ terms, signature }: SignedTerms): string | undefined {
  const key = recoverKey(hexToBytes(signature), hexToBytes(jobId(terms)));
  return key && addressOf(key);
}
