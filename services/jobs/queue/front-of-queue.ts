import { sql } from "kysely";
import type { Database } from "../../store/database.js";
import type {} from "./tables.js";
import type { Work } from "./work.js";

/**
 * How many of each kind are on offer. It is also the most that one kind waits behind the other. It need not grow
 * with the number of workers, since each lease brings the next piece forward at once.
 */
export const FRONT = 4;

/** The next work that may start now. Only this is in BullMQ, so a backlog costs neither memory nor time there. */
export async function frontOfQueue(db: Database): Promise<(Work & { readonly waitedSeconds: number })[]> {
  const next = (kind: Work["kind"]) =>
    db
      .selectFrom("work")
      .select(["kind", "id", sql<number>`extract(epoch from now() - due_at)::float8`.as("waitedSeconds")])
      .where("state", "=", "waiting")
      .where("kind", "=", kind)
      .where("due_at", "<=", sql<Date>`now()`)
      .orderBy("turn")
      .orderBy("requested_at")
      .limit(FRONT);
  return db
    .selectFrom(next("run").as("runs"))
    .selectAll()
    .unionAll(db.selectFrom(next("screen").as("screenings")).selectAll())
    .execute();
}
