import { HostError } from "../../../sandbox/host-error.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { fairnessOf } from "../../verdict/screening/fairness.js";
import type { GateParts } from "../gate.js";
import type {} from "../records/tables.js";

/** A task that an older fixbond sealed would otherwise show no warning to agents, and need no approval. */
export async function countOldWarnings({ db, tasks }: Pick<GateParts, "db" | "tasks">): Promise<void> {
  const uncounted = db.selectFrom("gate_tasks").where((row) => row.and({ counted: false, erased: false }));
  for (const { task } of await uncounted.select("task").execute()) {
    if (task === null) continue;
    const seal = await tasks.openSeal(task).catch((error: unknown) => {
      // No patch can be judged on it either, and freezing and settling must go on. The next gate tries again.
      if (!(error instanceof Refusal || error instanceof HostError)) throw error;
    });
    const row = db.updateTable("gate_tasks").where("task", "=", task);
    if (seal) await row.set({ ...fairnessOf(seal), counted: true }).execute();
  }
}
