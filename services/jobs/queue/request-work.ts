import type { Database } from "../../store/database.js";
import { notify } from "../notifications.js";
import type {} from "./tables.js";
import type { Work } from "./work.js";

/** Notified when the front of the queue may have changed. */
export const WORK_CHANNEL = "fixbond_work";

/** Asks for work, unless it is asked for already. In a transaction, nothing is dispatched before the commit. */
export async function requestWork(db: Database, { kind, id }: Work): Promise<void> {
  const added = await db
    .insertInto("work")
    .values({ kind, id })
    .onConflict((conflict) => conflict.doNothing())
    .returning("id")
    .executeTakeFirst();
  if (added) await notify(db, WORK_CHANNEL);
}

/** Drops work that is done or no longer wanted. A worker that is at it learns so from its next heartbeat. */
export async function cancelWork(db: Database, { kind, id }: Work): Promise<void> {
  const dropped = await db
    .deleteFrom("work")
    .where("kind", "=", kind)
    .where("id", "=", id)
    .returning("state")
    .executeTakeFirst();
  if (dropped?.state === "waiting") await notify(db, WORK_CHANNEL);
}
