import { type DecisionFile, decisionOf } from "../../../verifier-js/format/decision.js";
import type { Database } from "../../store/database.js";
import type { JobRecord } from "./job-record.js";

/** With `replace`, it takes the place of an earlier one. */
export async function keepStatement(db: Database, job: string, statement: string, replace: boolean): Promise<void> {
  await db
    .insertInto("job_disputes")
    .values({ job, statement })
    .onConflict((conflict) => (replace ? conflict.column("job").doUpdateSet({ statement }) : conflict.doNothing()))
    .execute();
}

/** The disputing party's words. Those of a dispute that never reached the ledger are shown to nobody. */
export async function disputeStatement(db: Database, job: string): Promise<string | null> {
  const disputed = db.selectFrom("job_disputes").innerJoin("jobs", "jobs.id", "job").where("disputed", "=", true);
  return (await disputed.select("statement").where("job", "=", job).executeTakeFirst())?.statement ?? null;
}

/** The ledger has only the reason's hash. Keep the file before posting it: only the one that takes effect is shown. */
export async function keepDecision(db: Database, decision: DecisionFile): Promise<void> {
  const { job, outcome, reason } = decisionOf(decision);
  const file = JSON.stringify(decision);
  await db
    .insertInto("job_decisions")
    .values({ job, outcome, reason, file })
    .onConflict((conflict) => conflict.columns(["job", "outcome", "reason"]).doUpdateSet({ file }))
    .execute();
}

export async function findDecision(
  db: Database,
  { id, outcome, decision }: JobRecord,
): Promise<DecisionFile | undefined> {
  if (outcome === null || decision === null) return undefined;
  const kept = db.selectFrom("job_decisions").select("file").where("job", "=", id);
  const row = await kept.where("outcome", "=", outcome).where("reason", "=", decision).executeTakeFirst();
  return row && (JSON.parse(row.file) as DecisionFile);
}
