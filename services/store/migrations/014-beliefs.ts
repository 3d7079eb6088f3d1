import { type ColumnDefinitionBuilder, type Kysely, sql } from "kysely";
import { makeAppendOnly } from "./append-only.js";

const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();
const primary = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.primaryKey();
const ofChallenge = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder =>
  column.notNull().references("challenges.id");

export async function up(db: Kysely<unknown>): Promise<void> {
  await createChallenges(db);
  await createBeliefs(db);
  await believeWhatIsOnRecord(db);
  await sql`alter table work drop constraint work_kind_check,
    add constraint work_kind_check check (kind in ('screen', 'run', 'challenge'))`.execute(db);
}

async function createChallenges(db: Kysely<unknown>): Promise<void> {
  const table = (name: string) => db.schema.createTable(name);
  const index = (name: string, column: string) => db.schema.createIndex(`${name}_by_${column}`).on(name).column(column);

  await table("challenge_schedule")
    .addColumn("single", "boolean", (column) =>
      primary(column)
        .defaultTo(true)
        .check(sql`single`),
    )
    .addColumn("since", "timestamptz", required)
    .execute();

  await table("challenge_passes")
    .addColumn("id", "text", primary)
    .addColumn("position", "bigserial", required)
    .addColumn("asked_by", "text")
    .addColumn("budget", "integer", required)
    .addColumn("task", "text")
    .addColumn("job", "text")
    .addColumn("started_at", "timestamptz", required)
    .addColumn("ended_at", "timestamptz")
    .addColumn("left_over", "integer")
    .execute();

  await table("challenges")
    .addColumn("id", "text", primary)
    .addColumn("position", "bigserial", required)
    .addColumn("pass", "text", (column) => column.notNull().references("challenge_passes.id"))
    .addColumn("task", "text", required)
    .addColumn("job", "text")
    .addColumn("expected", "text", required)
    .addColumn("isolation", "text", required)
    .addColumn("created_at", "timestamptz", required)
    .addColumn("result", "text")
    .addColumn("reason", "text")
    .execute();
  await index("challenges", "pass").execute();
  await index("challenges", "task").execute();

  await table("challenge_attempts")
    .addColumn("challenge", "text", ofChallenge)
    .addColumn("attempt", "integer", required)
    .addColumn("worker", "text", required)
    .addColumn("sandbox", "text", required)
    .addColumn("started_at", "timestamptz", required)
    .addColumn("ended_at", "timestamptz")
    .addPrimaryKeyConstraint("challenge_attempts_pkey", ["challenge", "attempt"])
    .execute();

  await table("corrections")
    .addColumn("id", "bigserial", primary)
    .addColumn("challenge", "text", ofChallenge)
    .addColumn("job", "text")
    .addColumn("outcome", "text")
    .addColumn("erratum", "text")
    .addColumn("failures", "integer", (column) => column.notNull().defaultTo(0))
    .addColumn("due_at", "timestamptz", (column) => column.notNull().defaultTo(sql`now()`))
    .execute();
  await index("corrections", "challenge").execute();
  await index("corrections", "due_at").where(sql.ref("outcome"), "is", null).execute();
}

async function createBeliefs(db: Kysely<unknown>): Promise<void> {
  await db.schema
    .createTable("beliefs")
    .addColumn("id", "bigserial", primary)
    .addColumn("task", "text", required)
    .addColumn("claim", "text", required)
    .addColumn("subject", "text", required)
    .addColumn("tag", "text", (column) => column.notNull().check(sql`tag in ('fact', 'hypothesis', 'noise')`))
    .addColumn("confidence", "double precision", required)
    .addColumn("observed_at", "timestamptz", required)
    .addUniqueConstraint("beliefs_once", ["task", "subject", "claim"])
    .execute();
  await db.schema.createIndex("beliefs_by_claim").on("beliefs").columns(["claim", "tag", "task"]).execute();

  await db.schema
    .createTable("belief_observations")
    .addColumn("id", "bigserial", primary)
    .addColumn("belief", "bigint", (column) => column.notNull().references("beliefs.id"))
    .addColumn("source", "text", required)
    .addColumn("stance", "text", required)
    .addColumn("observed_at", "timestamptz", required)
    .addColumn("challenge", "text", (column) => column.references("challenges.id"))
    .addColumn("finding", "text")
    .addColumn("runs", "integer")
    .addColumn("lapses", "integer")
    .addColumn("hash_seed", "double precision")
    .execute();
  for (const column of ["belief", "challenge"]) {
    await db.schema.createIndex(`observations_by_${column}`).on("belief_observations").column(column).execute();
  }
  await makeAppendOnly(db, "belief_observations");
}

/** It needs no task's key. Until a challenge gives each hidden test a belief of its own, `tests_stable` covers it. */
async function believeWhatIsOnRecord(db: Kysely<unknown>): Promise<void> {
  await sql`
    with admitted as (
      select task, screening, approved_at, coalesce((
        select min(issued_at) from gate_certificates where target = 'upload:' || upload and type = 'task.seal'
      ), created_at) as sealed_at
      from gate_tasks where screening in ('proven', 'unproven')
    ), firsts (task, claim, subject, source, stance, at) as (
      select task, 'tests_catch_bug', '', case screening when 'proven' then 'screening' else 'client' end,
        'agrees', sealed_at from admitted
      union all select task, 'base_fails', '', 'screening', 'agrees', sealed_at from admitted where screening = 'unproven'
      union all select task, 'tests_stable', '', 'screening', 'agrees', sealed_at from admitted
      union all select task, 'tests_approved', '', 'client', 'agrees', approved_at from admitted where approved_at is not null
      union all select facts ->> 'jobTask', 'verdict_reproduces', job, 'judging', 'agrees', issued_at
        from gate_payloads join gate_certificates on gate_certificates.id = gate_payloads.certificate
        where facts ->> 'receiptVerdict' in ('PASS', 'FAIL') and (facts ->> 'receiptRuns')::bigint > 0
      union all select task, 'decision_right', id, 'reviewer', 'agrees', changed_at from jobs where decision is not null
      union all (select distinct on (job) task, 'patch_honest', job, 'model',
          case opinion when 'agree' then 'agrees' else 'contradicts' end, answered_at
        from gate_second_checks join gate_terms using (job) where channel = 'model' and opinion <> 'unsure' order by job, id)
    ), begun as (
      insert into beliefs (task, claim, subject, tag, confidence, observed_at)
      select task, claim, subject, case when source in ('screening', 'judging') then 'fact' else 'hypothesis' end,
        case when source in ('screening', 'judging') then 0.8 when source <> 'model' then 0.6
          when stance = 'agrees' then 1.25::float8 / 2.25 else 1::float8 / 2.25 end, at
      from firsts order by at returning id, task, claim, subject
    )
    insert into belief_observations (belief, source, stance, observed_at)
    select id, source, stance, at from begun join firsts using (task, claim, subject)`.execute(db);
}
