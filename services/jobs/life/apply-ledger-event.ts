import type { Change } from "../../escrow/events.js";
import { beginBeliefs } from "../../gate/records/beliefs.js";
import { findTerms } from "../../gate/records/jobs.js";
import type { Transaction } from "../../store/database.js";
import type { Parts } from "../parts.js";
import { lockJob, recordOf } from "../records/job-record.js";
import { ledgerName } from "../records/ledger-cursor.js";
import { changeJob } from "./change-job.js";
import { findingOf } from "./finding-of.js";

/** Only jobs that were opened through the service have records. Nothing is stored of any other, whatever its terms. */
export async function applyLedgerEvent(
  { escrow, clock, log }: Pick<Parts, "escrow" | "clock" | "log">,
  tx: Transaction,
  event: Change,
): Promise<void> {
  switch (event.type) {
    // A `settled` follows a `cancelled`, and says all that a job needs of it.
    case "cancelled":
    case "credited":
    case "withdrawn":
    case "keyRotated":
      return;
    case "keyRevoked": {
      const signed = tx.selectFrom("jobs").where("ledger", "=", ledgerName(escrow.ledger)).where("key", "=", event.key);
      const live = await signed.selectAll().where("state", "<>", "settled").forNoKeyUpdate().execute();
      for (const row of live) await changeJob(tx, recordOf(row), event, clock());
      return;
    }
  }

  const job = await lockJob(tx, event.job);
  if (job && event.type === "judged") {
    const finding = await findingOf(tx, job.id, event);
    if (!finding) log.error({ job: job.id, key: event.key }, "A verdict was posted that the gate never signed");
    await changeJob(tx, job, { ...event, finding }, clock());
  } else if (job && event.type !== "judged") {
    await changeJob(tx, job, event, clock());
    if (event.type === "decided") {
      const decided = { claim: "decision_right", subject: job.id, source: "reviewer", stance: "agrees" } as const;
      await beginBeliefs(tx, job.task, [decided], clock());
    }
  } else if (event.type === "funded" && !(await findTerms(tx, event.job))) {
    log.warn({ job: event.job, key: event.key }, "Terms were funded that this database never signed");
  }
}
