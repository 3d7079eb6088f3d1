import { jobId, PUBLIC_JOB, type Terms } from "../../../verifier-js/format/terms.js";
import type { Database } from "../../store/database.js";
import { newLife } from "../life/life.js";
import { nextStep } from "../life/next-step.js";
import { appendEvent } from "./job-events.js";
import { columnsOf, recordOf } from "./job-record.js";
import { ledgerName } from "./ledger-cursor.js";

/** Records signed terms as an unfunded job, unless that is done. Its ledger must have been followed before. */
export function insertJob(
  db: Database,
  { terms, signature }: { readonly terms: Terms; readonly signature: string },
  invited: readonly string[],
  at: Date,
): Promise<void> {
  const [id, life] = [jobId(terms), newLife(terms)];
  const { task, client, reviewer } = terms;
  const row = {
    ...{ id, ledger: ledgerName(terms), terms: JSON.stringify(terms), signature, task, client, reviewer },
    ...{ public: terms.invited === PUBLIC_JOB, created_at: at, changed_at: at },
    ...{ ...columnsOf(life), due: nextStep({ ...life, terms }, 0).until },
  };
  return db.transaction().execute(async (tx) => {
    const job = await tx
      .insertInto("jobs")
      .values(row)
      .onConflict((conflict) => conflict.column("id").doNothing())
      .returningAll()
      .executeTakeFirst();
    if (!job) return;
    const invitations = invited.map((agent) => ({ job: id, agent }));
    if (invitations.length > 0) await tx.insertInto("job_invitations").values(invitations).execute();
    await appendEvent(tx, recordOf(job), "created");
  });
}
