import { checkStatement } from "../../../verifier-js/checks/statement.js";
import { findReceipt } from "../../gate/records/receipts.js";
import type { Database } from "../../store/database.js";
import type { Finding, Life } from "./life.js";

/** The reason and counts behind a posted verdict. Null unless the gate released that very verdict. */
export async function findingOf(
  db: Database,
  job: string,
  { verdict, receipt }: Pick<Life, "verdict" | "receipt">,
): Promise<Finding | null> {
  const stored = await findReceipt(db, job);
  if (!stored?.released || stored.settlement?.receipt !== receipt || stored.settlement.verdict !== verdict) return null;
  const { reason, counts } = checkStatement(stored.payload).predicate;
  const { runs, hidden, regression, inProcess } = counts;
  return { reason, counts: { runs, hidden, regression, inProcess } };
}
