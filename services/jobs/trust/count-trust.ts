import { sql } from "kysely";
import { secondCheckRates } from "../../gate/records/second-check-rates.js";
import type { Database } from "../../store/database.js";
import type { TrustView } from "../../wire/trust.js";
import type {} from "../records/tables.js";
import { overturned } from "./overturned.js";

const DAYS = 90;
const DAY_MS = 86_400_000;
const NONE = { pass: 0, fail: 0, inconclusive: 0, holds: 0, disputes: 0, overturns: 0 };

/** Over every ledger that this database has served, so that a new contract does not clear the record. */
export async function countTrust(db: Database, now: Date): Promise<TrustView> {
  const days = await countByDay(db);
  const totals = { ...NONE };
  for (const day of days) for (const name of Object.keys(NONE) as (keyof typeof NONE)[]) totals[name] += day[name];
  const firstDay = new Date(now.getTime() - (DAYS - 1) * DAY_MS).toISOString().slice(0, 10);
  const first = await db.selectFrom("job_events").select("event").orderBy("id").limit(1).executeTakeFirst();
  const rates = Object.entries(await secondCheckRates(db));
  return {
    asOf: now.toISOString(),
    since: first?.event.at ?? null,
    totals,
    days: days.filter(({ day }) => day >= firstDay),
    secondCheck: rates.map(([channel, { agree, disagree, unsure }]) => ({ channel, agree, disagree, unsure })),
    wrongVerdicts: await wrongVerdicts(db),
  };
}

/** The events give only the day. What counts is the job as it is now, since a reorganisation may undo or repeat one. */
function countByDay(db: Database): Promise<TrustView["days"]> {
  const counted = <Name extends string>(name: Name, type: string, condition: unknown) =>
    sql<number>`(count(*) filter (where type = ${type} and ${condition}))::int`.as(name);
  const byDay = db
    .with("firsts", () =>
      db
        .selectFrom("job_events")
        .select(["job", sql<string>`event->>'type'`.as("type"), sql<string>`left(min(event->>'at'), 10)`.as("day")])
        .where(sql<boolean>`event->>'type' in ('judged', 'held', 'decided')`)
        .groupBy(["job", "type"]),
    )
    .selectFrom("firsts")
    .innerJoin("jobs", "jobs.id", "firsts.job")
    .where((row) => row.or([row("type", "<>", "decided"), overturned]))
    .select([
      "day",
      counted("pass", "judged", sql`verdict = 'PASS'`),
      counted("fail", "judged", sql`verdict = 'FAIL'`),
      counted("inconclusive", "judged", sql`verdict = 'INCONCLUSIVE'`),
      counted("holds", "held", sql`hold is not null`),
      counted("disputes", "held", sql`disputed`),
      counted("overturns", "decided", overturned),
    ]);
  return byDay.groupBy("day").orderBy("day").execute();
}

async function wrongVerdicts(db: Database): Promise<TrustView["wrongVerdicts"]> {
  const rows = await db
    .selectFrom("jobs")
    .select(["id", "receipt", "verdict", "outcome", "changed_at"])
    .where(overturned)
    .orderBy("changed_at", "desc")
    .execute();
  return rows.flatMap(({ id, receipt, verdict, outcome, changed_at: at }) =>
    receipt && verdict && outcome ? { job: id, receipt, verdict, outcome, at: at.toISOString() } : [],
  );
}
