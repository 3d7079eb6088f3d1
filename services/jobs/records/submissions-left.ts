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
  const submitted = otherSubmissions(db, { task, job, agent, actor });
  const claims = db.selectFrom("jobs").select("id as job").where("agent", "=", agent).where("task", "=", task);
  // Once this job is claimed too, its deposit is staked, and what matters is whether its patch would be taken.
  const taken = state === "open" ? submitted.union(claims.where("state", "in", ["claimed", "submitted"])) : submitted;
  return Math.max(0, SUBMISSIONS_PER_TASK - (await taken.execute()).length);
}
