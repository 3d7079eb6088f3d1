import { otherSubmissions } from "../../gate/records/patches.js";
import type { Database } from "../../store/database.js";
import type { JobRecord } from "./job-record.js";

/** As in the shipped policy, whose rule `three_judged_submissions` has the last word. */
const SUBMISSIONS_PER_TASK = 3;

/** How many of a task's jobs this agent may still submit to, this one included. */
export async function submissionsLeft(
  db: Database,
  { id: job, task }: JobRecord,
  { agent, actor }: { agent: string; actor: string },
): Promise<number> {
  return Math.max(0, SUBMISSIONS_PER_TASK - (await otherSubmissions(db, { task, job, agent, actor })).length);
}
