import { HostError } from "../../../sandbox/host-error.js";
import type { SignedCheckpoint } from "../../../verifier-js/journal/checkpoint.js";
import { exportJournal } from "../../journal/audit/export-journal.js";
import { signCheckpoint } from "../../journal/sign-checkpoint.js";
import { latestCheckpoint } from "../../journal/stored-checkpoints.js";
import { currentList } from "../../signing/keys/current-list.js";
import { openJournalSigner } from "../../signing/keys/open-journal-signer.js";
import type { Database } from "../../store/database.js";
import { type Diagnostic, Refusal } from "../../verdict/diagnostic.js";
import { openHome } from "../home.js";
import { diagnosticLines, printJson, printLines } from "../output.js";
import { withDatabase } from "./with-database.js";
import { writeOut } from "./write-out.js";

export async function exportTo({ out, json }: { out?: string; json?: true }): Promise<void> {
  if (json && out === undefined) {
    throw new Refusal("USAGE", "An export is many lines of JSON, not one object.", {
      hint: "With --json, give --out.",
    });
  }
  const home = openHome();
  const { last, diagnostics } = await withDatabase(home, async (db) => {
    const ending = await lastCheckpoint(db, home);
    await writeOut(exportJournal(db, ending.last, (await currentList(home, new Date())).envelope), out);
    return ending;
  });
  const { origin, size, root } = last;
  if (json) printJson({ path: out, origin, size, root, diagnostics });
  else printLines([...diagnostics.flatMap(diagnosticLines), `Exported ${origin} at size ${size}.`], process.stderr);
}

/** A damaged journal, or a host without the key, cannot sign. That is when an export is needed most. */
async function lastCheckpoint(
  db: Database,
  home: string,
): Promise<{ last: SignedCheckpoint; diagnostics: Diagnostic[] }> {
  try {
    await signCheckpoint(db, await openJournalSigner(home, new Date()), new Date());
    return { last: (await latestCheckpoint(db)) as SignedCheckpoint, diagnostics: [] };
  } catch (error) {
    const last = await latestCheckpoint(db);
    if (!last || !(error instanceof HostError) || error.code === "JOURNAL_ORIGIN_WRONG") throw error;
    const message = `${error.message} The export ends at the last stored checkpoint.`;
    return { last, diagnostics: [{ code: error.code, severity: "warning", message }] };
  }
}
