import { sql } from "kysely";
import { type Isolation, LEAST_ISOLATION } from "../../../verifier-js/format/isolation.js";
import type {} from "../../gate/records/tables.js";
import type { Database } from "../../store/database.js";
import { notify } from "../notifications.js";
import type {} from "./tables.js";
import type { Work } from "./work.js";

/** Notified when the front of the queue may have changed. */
export const WORK_CHANNEL = "fixbond_work";

/** Asks for work, unless it is asked for already. In a transaction, nothing is dispatched before the commit. */
export async function requestWork(db: Database, { kind, id }: Work): Promise<void> {
  const party =
    kind === "run"
      ? db.selectFrom("jobs").select("agent").where("id", "=", id)
      : db.selectFrom("gate_tasks").select("owner").where("upload", "=", id);
  const turns = db.selectFrom("work").select("turn").where("kind", "=", kind).limit(1);
  const present = turns.where("state", "=", "waiting").orderBy("turn");
  const ownLast = turns.where("party", "=", sql<string>`${party}`).orderBy("turn", "desc");
  // Never the present turn, or newcomers could keep it from ever ending.
  const turn = sql<string>`greatest(${present}, ${ownLast}, 0) + 1`;
  const terms = db.selectFrom("gate_terms").select(sql`terms ->> 'isolation'`.as("isolation"));
  const demand =
    kind === "challenge"
      ? db.selectFrom("challenges").select("isolation").where("id", "=", id)
      : terms.where("job", "=", id);
  // A screening has no terms.
  const isolation = sql<Isolation>`coalesce(${demand}, ${LEAST_ISOLATION})`;
  const added = await db
    .insertInto("work")
    .values({ kind, id, party: sql<string | null>`${party}`, turn, isolation })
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
