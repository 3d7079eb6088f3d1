import type { Database } from "../../store/database.js";
import type { JobRecord } from "./job-record.js";

/** As in the shipped policy, whose rule `three_judged_submissions` has the last word. */
const SUBMISSIONS_PER_TASK = 3;

/** How many of a task's jobs this agent may still submit to, this one included. */
export async function submissionsLeft(db: Database, { id, task }: JobRecord, agent: string): Promise<number> {
  const others = db
    .selectFrom("gate_uploads")
    .where("task", "=", task)
    .where("agent", "=", agent)
    .where("job", "<>", id);
  return Math.max(0, SUBMISSIONS_PER_TASK - (await others.select("job").distinct().execute()).length);
}
