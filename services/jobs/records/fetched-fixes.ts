import { findUpload } from "../../gate/records/jobs.js";
import type { Database } from "../../store/database.js";
import { MAY } from "./access.js";
import { recordOf } from "./job-record.js";
import type {} from "./tables.js";

export async function noteFixFetched(db: Database, job: string): Promise<void> {
  const row = db.insertInto("job_fixes_fetched").values({ job });
  await row.onConflict((conflict) => conflict.doNothing()).execute();
}

/** A task's ended jobs whose client may have the fix, and has never downloaded it. */
export async function unfetchedFixes(db: Database, task: string): Promise<string[]> {
  const ended = db.selectFrom("jobs").selectAll().where("task", "=", task).where("state", "=", "settled");
  const rows = await ended.where("id", "not in", db.selectFrom("job_fixes_fetched").select("job")).execute();
  const jobs = [];
  for (const job of rows.map(recordOf).filter((job) => MAY.downloadFix("client", job))) {
    // A reviewer can pay for a patch that never came.
    if (job.patch !== null && (await findUpload(db, job.id, job.patch))) jobs.push(job.id);
  }
  return jobs;
}
