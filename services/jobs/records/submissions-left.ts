import { otherSubmissions } from "../../gate/records/patches.js";
import type { Database } from "../../store/database.js";
import type { JobRecord } from "./job-record.js";

/** As in the shipped policy, whose rule `three_judged_submissions` has the last word. */
const SUBMISSIONS_PER_TASK = 3;

/** How many of a task's jobs this agent may still submit to, this one included. Each claim that it holds takes one. */
export async function submissionsLeft(
  db: Database,
  { id: job, task, state }: JobRecord,
  { agent, actor }: { agent: string; actor: string },
): Promise<number> {
  const taken = await otherSubmissions(db, { task, job, agent, actor });
  // Once this job is claimed too, its deposit is staked, and what matters is whether its patch would be taken.
  if (state === "open") {
    const claims = db.selectFrom("jobs").select("id").where("agent", "=", agent).where("task", "=", task);
    taken.push(...(await claims.where("state", "in", ["claimed", "submitted"]).execute()).map(({ id }) => id));
  }
  return Math.max(0, SUBMISSIONS_PER_TASK - new Set(taken).size);
}
