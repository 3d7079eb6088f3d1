import { sql } from "kysely";
import type { Database } from "../../store/database.js";
import type { WorkTable } from "./tables.js";

const KINDS = ["screen", "run", "challenge"] as const;
const STATES = ["waiting", "leased", "spent"] as const;

export interface Depth {
  readonly kind: WorkTable["kind"];
  readonly state: (typeof STATES)[number];
  readonly count: number;
  /** Since the oldest was asked for, or 0. */
  readonly oldestSeconds: number;
}

/** One entry for every kind and state, so that a gauge returns to zero. */
export async function queueDepth(db: Database): Promise<Depth[]> {
  const rows = await db
    .selectFrom("work")
    .select(["kind", "state", sql<number>`count(*)::int`.as("count")])
    .select(sql<number>`greatest(0, extract(epoch from now() - min(requested_at)))::float8`.as("oldestSeconds"))
    .groupBy(["kind", "state"])
    .execute();
  return KINDS.flatMap((kind) =>
    STATES.map(
      (state) =>
        rows.find((row) => row.kind === kind && row.state === state) ?? { kind, state, count: 0, oldestSeconds: 0 },
    ),
  );
}
