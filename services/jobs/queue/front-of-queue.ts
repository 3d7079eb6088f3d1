import { sql } from "kysely";
import { type Isolation, ISOLATIONS } from "../../../verifier-js/format/isolation.js";
import type { Database } from "../../store/database.js";
import type {} from "./tables.js";
import type { Work } from "./work.js";

/**
 * How many of each kind and demand are on offer. It is also the most that one such line waits behind another. It need
 * not grow with the number of workers, since each lease brings the next piece forward at once.
 */
export const FRONT = 4;

export interface Waiting extends Work {
  readonly isolation: Isolation;
  readonly waitedSeconds: number;
}

/**
 * The next work that may start now. Only this is in BullMQ, so a backlog costs neither memory nor time there. Each
 * demand has a front of its own, so work that no worker can take holds up no other.
 */
export async function frontOfQueue(db: Database): Promise<Waiting[]> {
  const next = (kind: Work["kind"], isolation: Isolation) => {
    const line = db
      .selectFrom("work")
      .select(["kind", "id", "isolation", sql<number>`extract(epoch from now() - due_at)::float8`.as("waitedSeconds")])
      .where((row) => row.and({ state: "waiting", kind, isolation }))
      .where("due_at", "<=", sql<Date>`now()`)
      .orderBy("turn")
      .orderBy("requested_at")
      .limit(FRONT);
    return db.selectFrom(line.as("line")).selectAll();
  };
  return ISOLATIONS.flatMap((isolation) => [next("run", isolation), next("challenge", isolation)])
    .reduce((all, line) => all.unionAll(line))
    .unionAll(next("screen", ISOLATIONS[0]))
    .execute();
}
