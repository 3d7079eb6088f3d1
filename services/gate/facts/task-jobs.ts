import type { Escrow } from "../../escrow/escrow.js";
import type { Database } from "../../store/database.js";
import type {} from "../records/tables.js";

export interface TaskJobs {
  readonly live: number;
  readonly fundableUntil: number;
}

/** Asks the escrow about all terms signed for a task. `now` is read first, so terms past funding cannot slip in after. */
export async function taskJobs(db: Database, escrow: Escrow, task: string, now: number): Promise<TaskJobs> {
  const { chainId, contract } = escrow.ledger;
  let [live, fundableUntil] = [0, 0];
  for (const row of await db.selectFrom("gate_terms").selectAll().where("task", "=", task).execute()) {
    const { terms } = row;
    if (terms.chainId !== chainId || terms.contract !== contract) {
      // That ledger cannot be read from here, so its job counts as live unless it was seen to end.
      if (!row.ended) live++;
      continue;
    }
    const job = await escrow.job(terms);
    if (!job) fundableUntil = Math.max(fundableUntil, terms.fundBy);
    else if (job.state !== "settled") live++;
    const ended = job ? job.state === "settled" : now >= terms.fundBy;
    if (ended !== row.ended) await db.updateTable("gate_terms").set({ ended }).where("job", "=", row.job).execute();
  }
  return { live, fundableUntil };
}
