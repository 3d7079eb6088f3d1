import { issueErratum } from "../../gate/steps/issue-erratum.js";
import { AS_SERVICE } from "../context-of.js";
import type { Parts } from "../parts.js";
import type {} from "../records/tables.js";
import { overturned } from "../trust/overturned.js";

/** Gives each overturned verdict its erratum. It goes by the records alone, so it finds those from any earlier time. */
export async function reportOverturns(parts: Pick<Parts, "db" | "gate">, signal?: AbortSignal): Promise<void> {
  const waiting = await parts.db
    .selectFrom("jobs")
    .select(["id", "task", "verdict", "hold", "outcome"])
    .where(overturned)
    .where((row) =>
      row.not(
        row.exists(
          row.selectFrom("gate_errata").select("job").whereRef("job", "=", "jobs.id").where("source", "=", "reviewer"),
        ),
      ),
    )
    .orderBy("seq")
    .execute();
  const failures: unknown[] = [];
  for (const { id, task, verdict, hold, outcome } of waiting) {
    signal?.throwIfAborted();
    if (outcome === null || (verdict !== "PASS" && verdict !== "FAIL")) continue;
    const grounds = { source: "reviewer", verdict, hold, outcome } as const;
    // One that fails must not hold up those behind it.
    await issueErratum(parts, AS_SERVICE, { key: "overturn", task, job: id }, grounds).catch((error: unknown) =>
      failures.push(error),
    );
  }
  if (failures.length > 0) throw failures[0];
}
