import type { Escrow } from "../../escrow/escrow.js";
import type { Database } from "../../store/database.js";
import type {} from "../records/tables.js";

export interface TaskJobs {
  readonly live: number;
  readonly fundableUntil: number;
}

/** Any one of them bars erasure, and the search holds the lock that all of the task's jobs need. */
const ENOUGH = 10;

/** Asks the escrow about the terms signed for a task. `now` is read first, so terms past funding cannot slip in after. */
export async function taskJobs(db: Database, escrow: Escrow, task: string, now: number): Promise<TaskJobs> {
  const { chainId, contract } = escrow.ledger;
  let [live, fundable, fundableUntil] = [0, 0, 0];
  const open = db.selectFrom("gate_terms").selectAll().where("task", "=", task).where("ended", "=", false);
  for (const row of await open.orderBy("job").execute()) {
    if (live + fundable >= ENOUGH) break;
    const { terms } = row;
    if (terms.chainId !== chainId || terms.contract !== contract) {
      // That ledger cannot be read from here, so its job counts as live unless it was seen to end.
      live++;
      continue;
    }
    const job = await escrow.job(terms);
    if (job ? job.state === "settled" : now >= terms.fundBy) {
      await db.updateTable("gate_terms").set({ ended: true }).where("job", "=", row.job).execute();
    } else if (job) live++;
    else [fundable, fundableUntil] = [fundable + 1, Math.max(fundableUntil, terms.fundBy)];
  }
  return { live, fundableUntil };
}
