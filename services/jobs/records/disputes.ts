import { type DecisionFile, decisionOf } from "../../../verifier-js/format/decision.js";
import type { Parts } from "../parts.js";
import { openSecretBox } from "../secret-box.js";
import type { JobRecord } from "./job-record.js";

// A party's words can quote the hidden tests or the patch, so they are kept under the task's key and go when it does.
// The reviewer's outlive it, since a decision cannot be verified without them.

type Disputed = Pick<JobRecord, "id" | "task">;

/** With `replace`, it takes the place of an earlier one. */
export async function keepStatement(
  { db, tasks }: Pick<Parts, "db" | "tasks">,
  { id: job, task }: Disputed,
  statement: string,
  replace: boolean,
): Promise<void> {
  // This opens the master key, which may need a connection, before the transaction holds one.
  await tasks.openPublic(task);
  await db.transaction().execute(async (tx) => {
    const locked = await tx
      .insertInto("job_disputes")
      .values({ job })
      .onConflict((conflict) => (replace ? conflict.column("job").doUpdateSet({ job }) : conflict.doNothing()))
      .returning("job")
      .executeTakeFirst();
    if (locked) await tasks.keepStatement(tx, task, job, statement);
  });
}

/** The disputing party's words. Those of a dispute that never reached the ledger are shown to nobody. */
export async function disputeStatement(
  { db, tasks }: Pick<Parts, "db" | "tasks">,
  job: string,
): Promise<string | null> {
  const disputed = db.selectFrom("job_disputes").innerJoin("jobs", "jobs.id", "job").where("disputed", "=", true);
  const row = await disputed.select("task").where("job", "=", job).executeTakeFirst();
  return row ? tasks.readStatement(row.task, job) : null;
}

/** The ledger has only the reason's hash. Keep the file before posting it: only the one that takes effect is shown. */
export async function keepDecision(parts: Pick<Parts, "db" | "home">, decision: DecisionFile): Promise<void> {
  const { job, outcome, reason } = decisionOf(decision);
  const file = (await openSecretBox(parts)).seal(`decision ${job}`, JSON.stringify(decision));
  await parts.db
    .insertInto("job_decisions")
    .values({ job, outcome, reason, file })
    .onConflict((conflict) => conflict.columns(["job", "outcome", "reason"]).doUpdateSet({ file }))
    .execute();
}

export async function findDecision(
  parts: Pick<Parts, "db" | "home">,
  { id, outcome, decision }: JobRecord,
): Promise<DecisionFile | undefined> {
  if (outcome === null || decision === null) return undefined;
  const kept = parts.db.selectFrom("job_decisions").select("file").where("job", "=", id);
  const row = await kept.where("outcome", "=", outcome).where("reason", "=", decision).executeTakeFirst();
  return row && (JSON.parse((await openSecretBox(parts)).open(`decision ${id}`, row.file)) as DecisionFile);
}
