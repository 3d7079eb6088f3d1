import { runsEnded } from "../life/run-progress.js";
import type { Parts } from "../parts.js";
import { cancelWork } from "./request-work.js";
import type { Work } from "./work.js";

export type QueueParts = Pick<Parts, "db" | "gate" | "clock" | "log">;

/** For work that the gate has recorded as over. After a crash before this, the next lease finds it so. */
export async function finishWork(parts: QueueParts, work: Work): Promise<void> {
  await cancelWork(parts.db, work);
  // The job's own duties find out anyway, only later.
  if (work.kind === "run") await runsEnded(parts, work.id).catch(() => undefined);
}
