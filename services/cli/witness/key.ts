import { COSIGNATURE } from "../../../verifier-js/journal/signed-note.js";
import { formatVerifierKey } from "../../../verifier-js/journal/verifier-key.js";
import { WitnessFolder } from "../../journal/witness/witness-folder.js";
import { openHome } from "../home.js";
import { printJson, printLines } from "../output.js";

/** Prints the witness's key. With a name, it is made first if there is none. */
export async function key(name: string | undefined, { json }: { json?: true }): Promise<void> {
  const witness = await (name === undefined ? WitnessFolder.open(openHome()) : WitnessFolder.create(openHome(), name));
  const verifierKey = formatVerifierKey(witness.key, COSIGNATURE);
  if (json) printJson({ name: witness.key.name, verifierKey });
  else printLines([verifierKey]);
}
