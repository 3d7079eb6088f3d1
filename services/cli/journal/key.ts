import { SIGNATURE } from "../../../verifier-js/journal/signed-note.js";
import { formatVerifierKey } from "../../../verifier-js/journal/verifier-key.js";
import { openJournalSigner } from "../../signing/keys/open-journal-signer.js";
import { openHome } from "../home.js";
import { printJson, printLines } from "../output.js";

export async function key({ json }: { json?: true }): Promise<void> {
  const { origin, signer } = await openJournalSigner(openHome(), new Date());
  const verifierKey = formatVerifierKey({ name: origin, publicKey: signer.key.publicKey }, SIGNATURE);
  if (json) printJson({ origin, verifierKey });
  else printLines([verifierKey]);
}
