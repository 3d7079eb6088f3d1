import type { Database } from "../../store/database.js";

/** As in the shipped policy, whose rule `three_judged_submissions` has the last word. */
export const SUBMISSIONS_PER_TASK = 3;

/** How many more patches the gate will run for this agent on this task, over all of its jobs. */
export async function submissionsLeft(db: Database, task: string, agent: string): Promise<number> {
  const runs = db.selectFrom("gate_runs").where("task", "=", task).where("agent", "=", agent);
  return Math.max(0, SUBMISSIONS_PER_TASK - (await runs.select("job").distinct().execute()).length);
}
