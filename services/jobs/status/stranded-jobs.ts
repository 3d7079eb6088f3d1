import type { Parts } from "../parts.js";
import { ledgerName } from "../records/ledger-cursor.js";

/** Funded jobs that have not ended, on ledgers that this server does not follow. Their deadlines run all the same. */
export async function strandedJobs({
  db,
  escrow,
}: Pick<Parts, "db" | "escrow">): Promise<{ ledger: string; jobs: number }[]> {
  const rows = await db
    .selectFrom("jobs")
    .select((row) => ["ledger", row.fn.countAll<string>().as("jobs")])
    .where("ledger", "<>", ledgerName(escrow.ledger))
    .where("state", "in", ["open", "claimed", "submitted", "judged", "held"])
    .groupBy("ledger")
    .execute();
  return rows.map(({ ledger, jobs }) => ({ ledger, jobs: Number(jobs) }));
}
