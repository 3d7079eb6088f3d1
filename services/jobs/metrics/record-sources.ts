import { sql } from "kysely";
import { ISOLATIONS } from "../../../verifier-js/format/isolation.js";
import { secondCheckRates } from "../../gate/records/second-check-rates.js";
import { JOB_STATES } from "../../wire/job.js";
import { verdict } from "../../wire/scalars.js";
import { staffedIsolation } from "../fleet/offered-isolation.js";
import type { Parts } from "../parts.js";
import { queueDepth } from "../queue/queue-depth.js";
import { ledgerName, readCursor } from "../records/ledger-cursor.js";
import type {} from "../webhooks/tables.js";
import { ofChallenges } from "./challenge-source.js";
import { each, type Family, single, type Source } from "./source.js";

type Needs = Pick<Parts, "db" | "escrow">;

const FRESH_MS = 5000;
const howMany = sql<number>`count(*)::int`.as("count");

/** Read from the database, so every server on it reports the same. */
export function recordSources(parts: Needs): Source[] {
  const readers = {
    jobs: ofJobs,
    queue: ofQueue,
    fleet: ofFleet,
    checks: ofSecondChecks,
    challenges: ofChallenges,
    webhooks: ofWebhooks,
    ledger: ofLedger,
  };
  return Object.entries(readers).map(([name, read]) => ({ name, freshMs: FRESH_MS, read: () => read(parts) }));
}

async function ofJobs({ db, escrow }: Needs): Promise<Family[]> {
  const rows = await db
    .selectFrom("jobs")
    .select((row) => ["state", "verdict", howMany, row.fn.min<number | null>("deadline").as("deadline")])
    .select(sql<number>`(count(*) filter (where failures > 0))::int`.as("failing"))
    .where("ledger", "=", ledgerName(escrow.ledger))
    .groupBy(["state", "verdict"])
    .execute();
  const sum = (column: "count" | "failing", wanted: (row: (typeof rows)[number]) => boolean): number =>
    rows.filter(wanted).reduce((total, row) => total + row[column], 0);
  const nearest = JOB_STATES.flatMap((state) => {
    const deadlines = rows.flatMap((row) => (row.state === state ? (row.deadline ?? []) : []));
    return deadlines.length === 0 ? [] : [[{ state }, Math.min(...deadlines)] as const];
  });
  const failing = sum("failing", () => true);
  return [
    each("fixbond_jobs", "Jobs by state", JOB_STATES, (state) => [
      { state },
      sum("count", (row) => row.state === state),
    ]),
    each("fixbond_verdicts_total", "Verdicts on the ledger", verdict.options, (verdict) => [
      { verdict },
      sum("count", (row) => row.verdict === verdict),
    ]),
    single("fixbond_jobs_failing", "Jobs whose next step has failed, and waits for a retry", failing),
    {
      name: "fixbond_nearest_deadline_timestamp_seconds",
      help: "When the first job in a state ends",
      samples: nearest,
    },
  ];
}

async function ofQueue({ db }: Needs): Promise<Family[]> {
  const depths = await queueDepth(db);
  const family = (name: Family["name"], help: string, column: "count" | "oldestSeconds"): Family =>
    each(name, help, depths, (depth) => [{ kind: depth.kind, state: depth.state }, depth[column]]);
  return [
    family("fixbond_queue_depth", "Screenings, runs and challenges that are wanted", "count"),
    family("fixbond_queue_oldest_seconds", "The time since the oldest was asked for", "oldestSeconds"),
  ];
}

async function ofFleet({ db, escrow }: Needs): Promise<Family[]> {
  const staffed = await staffedIsolation(db);
  const live = await db
    .selectFrom("jobs")
    .select([sql<string>`terms ->> 'isolation'`.as("demand"), howMany])
    .where("ledger", "=", ledgerName(escrow.ledger))
    .where("state", "in", ["open", "claimed", "submitted"])
    .groupBy("demand")
    .execute();
  return [
    each(
      "fixbond_jobs_without_worker",
      "Funded, unjudged jobs whose demand no worker meets",
      ISOLATIONS,
      (isolation) => [
        { isolation },
        staffed.includes(isolation) ? 0 : (live.find(({ demand }) => demand === isolation)?.count ?? 0),
      ],
    ),
  ];
}

async function ofSecondChecks({ db }: Needs): Promise<Family[]> {
  const samples = Object.entries(await secondCheckRates(db)).flatMap(([channel, rates]) =>
    (["agree", "disagree", "unsure"] as const).map((opinion) => [{ channel, opinion }, rates[opinion]] as const),
  );
  return [{ name: "fixbond_second_checks_total", help: "The second check's answers", samples }];
}

async function ofWebhooks({ db }: Needs): Promise<Family[]> {
  const standing = sql<string>`case when state = 'pending' and last_result is not null then 'retrying' else state end`;
  const query = db.selectFrom("webhook_deliveries").select([standing.as("standing"), howMany]);
  const rows = await query.groupBy("standing").execute();
  const states = ["pending", "retrying", "delivered", "failed"];
  return [
    each("fixbond_webhook_deliveries", "The deliveries that are still on record", states, (state) => [
      { state },
      rows.find(({ standing }) => standing === state)?.count ?? 0,
    ]),
  ];
}

async function ofLedger({ db, escrow }: Needs): Promise<Family[]> {
  const now = await escrow.now();
  const { time } = await readCursor(db, ledgerName(escrow.ledger));
  return [single("fixbond_follower_lag_seconds", "How far the records are behind the ledger", Math.max(0, now - time))];
}
