import { formatNote } from "../../../verifier-js/journal/signed-note.js";
import { signCheckpoint } from "../../journal/sign-checkpoint.js";
import { checkpointAt } from "../../journal/stored-checkpoints.js";
import { askWitnesses } from "../../journal/witnessing/ask-witnesses.js";
import { witnessAddresses } from "../../journal/witnessing/witness-addresses.js";
import { witnessStates } from "../../journal/witnessing/witness-states.js";
import { openJournalSigner } from "../../signing/keys/open-journal-signer.js";
import { openHome } from "../home.js";
import { diagnosticLines, printJson, printLines } from "../output.js";
import { withDatabase } from "./with-database.js";

const WITNESS_TIMEOUT_MS = 15_000;

export async function checkpoint({ json }: { json?: true }): Promise<void> {
  const home = openHome();
  const log = await openJournalSigner(home, new Date());
  const addresses = witnessAddresses(log.trust.list, process.env.FIXBOND_WITNESSES);
  const { note, witnesses, ...head } = await withDatabase(home, async (db) => {
    const signed = await signCheckpoint(db, log, new Date());
    await askWitnesses(db, signed, addresses, {
      clock: () => new Date(),
      signal: AbortSignal.timeout(WITNESS_TIMEOUT_MS),
    });
    return { ...((await checkpointAt(db, signed.size)) ?? signed), witnesses: await witnessStates(db, addresses) };
  });
  if (json) return printJson({ ...head, checkpoint: formatNote(note), witnesses });
  printLines([formatNote(note).trimEnd()]);
  for (const { name, problem } of witnesses) {
    if (!problem) continue;
    const message = `The witness ${name} did not cosign. ${problem.message}`;
    printLines(diagnosticLines({ code: problem.code, severity: "warning", message }), process.stderr);
  }
}
