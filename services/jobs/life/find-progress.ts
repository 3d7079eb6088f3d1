import { describeFault } from "../describe-fault.js";
import type { Parts } from "../parts.js";
import { patchArrived, runsEnded } from "./run-progress.js";

/** Finds the uploads and finished runs of which a crash lost the news. */
export async function findProgress(parts: Pick<Parts, "db" | "clock" | "log">, ledger: string): Promise<void> {
  const { db, log } = parts;
  const served = db.selectFrom("jobs").select("id").where("ledger", "=", ledger);
  const uploads = db.selectFrom("gate_uploads").select(["job", "patch"]);
  const uploaded = served
    .where("stage", "=", "awaiting_patch")
    .where((job) => job(job.refTuple("id", "patch"), "in", uploads.$asTuple("job", "patch")));
  // Those with a sandbox fault may still want another run, which `runsEnded` finds out.
  const reports = db
    .selectFrom("gate_runs")
    .select("job")
    .where("fault", "is not", null)
    .unionAll(db.selectFrom("gate_abandoned").select("job"));
  const run = served
    .where("stage", "in", ["queued", "running"])
    .where((job) => job.exists(db.selectFrom(reports.as("ended")).select("job").where("job", "=", job.ref("id"))));

  for (const [jobs, tell] of [
    [uploaded, patchArrived],
    [run, runsEnded],
  ] as const) {
    for (const { id } of await jobs.execute()) {
      await tell(parts, id).catch((error) =>
        log.warn({ job: id, fault: describeFault(error) }, "A job's progress was not recorded"),
      );
    }
  }
}
