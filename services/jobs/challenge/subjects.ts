import { type Selectable, sql } from "kysely";
import { type Isolation, LEAST_ISOLATION } from "../../../verifier-js/format/isolation.js";
import { GROUNDS } from "../../gate/records/beliefs.js";
import type { StoredChallenge } from "../../gate/records/challenges.js";
import type { Database, Tables } from "../../store/database.js";
import type { Expectation } from "../../verdict/challenge/challenge-run.js";
import type {} from "../records/tables.js";
import type {} from "./tables.js";

export type Pass = Selectable<Tables["challenge_passes"]>;
export type Subject = Pick<StoredChallenge, "task" | "job" | "expected" | "isolation">;

/**
 * What a pass should challenge next, and how many subjects it has left with that one. First come the verdicts that a
 * freeze can still stop, by deadline and each after its task; then the tasks of other live jobs; then whatever has gone
 * unchallenged for longest, weighted by its confidence.
 */
export async function nextSubject(
  db: Database,
  pass: Pass,
  now: Date,
): Promise<{ subject: Subject; left: number } | undefined> {
  const found = await subjectsOf(db, pass)
    .select((row) => {
      const live = row
        .selectFrom("jobs")
        .whereRef("jobs.task", "=", "belief.task")
        .where("state", "in", ["open", "claimed", "submitted", "judged", "held"])
        .where((job) => job.or([job("belief.subject", "=", ""), job("jobs.id", "=", job.ref("belief.subject"))]));
      const freezable = live.where((job) => job.or([job("state", "=", "judged"), job("hold", "=", "dispute")]));
      return [
        "belief.task",
        "gate_settlements.job",
        sql<Expectation>`coalesce(settlement ->> 'verdict', 'screening')`.as("expected"),
        sql<Isolation>`coalesce(gate_terms.terms ->> 'isolation', ${LEAST_ISOLATION})`.as("isolation"),
        sql<number>`count(*) over ()::int`.as("left"),
        freezable.select((job) => job.fn.min("deadline").as("first")).as("deadline"),
        row.exists(live.select("jobs.id")).as("live"),
      ];
    })
    .orderBy("deadline", (order) => order.asc().nullsLast())
    .orderBy("live", "desc")
    .orderBy((row) => {
      const tried = row
        .selectFrom("challenges")
        .select((one) => one.fn.max("created_at").as("at"))
        .whereRef("challenges.task", "=", "belief.task")
        .where(sql`coalesce(challenges.job, '')`, "=", row.ref("belief.subject"));
      return sql`confidence * extract(epoch from ${now}::timestamptz - greatest(observed_at, ${tried}))`;
    }, "desc")
    .limit(1)
    .executeTakeFirst();
  if (!found) return undefined;
  const { task, job, expected, isolation, left } = found;
  const own = { task, job, expected, isolation };
  // If the tests are at fault, that is the finding to make, and it makes the replay needless.
  const taskWaits = job !== null && (await isUntried(db, pass, task));
  const subject = taskWaits ? ({ task, job: null, expected: "screening", isolation: LEAST_ISOLATION } as const) : own;
  return { subject, left };
}

async function isUntried(db: Database, pass: Pass, task: string): Promise<boolean> {
  const own = subjectsOf(db, pass).where("belief.task", "=", task).where("belief.subject", "=", "");
  return (await own.select("belief.id").executeTakeFirst()) !== undefined;
}

/** Each admitted task has one belief `tests_stable`, and each PASS or FAIL that ran one `verdict_reproduces`. */
const subjectsOf = (db: Database, { id, task, job }: Pass) =>
  db
    .selectFrom("beliefs as belief")
    .innerJoin("gate_tasks", "gate_tasks.task", "belief.task")
    .leftJoin("gate_settlements", "gate_settlements.job", "belief.subject")
    .leftJoin("gate_terms", "gate_terms.job", "belief.subject")
    .where("erased", "=", false)
    .where("belief.tag", "=", "fact")
    .where((row) =>
      row.or([
        row("belief.claim", "=", "tests_stable"),
        row("belief.claim", "=", "verdict_reproduces").and("settlement", "is not", null),
      ]),
    )
    .where("belief.task", "not in", refutedTasks(db))
    .where((row) => {
      const tried = row.selectFrom("challenges").select("challenges.id").where("pass", "=", id);
      const same = tried.whereRef("challenges.task", "=", "belief.task");
      return row.not(row.exists(same.where(sql`coalesce(challenges.job, '')`, "=", row.ref("belief.subject"))));
    })
    .$if(task !== null, (all) => all.where("belief.task", "=", task))
    .$if(job !== null, (all) => all.where("belief.subject", "in", ["", job ?? ""]));

const refutedTasks = (db: Database) =>
  db.selectFrom("beliefs").select("task").where("claim", "in", GROUNDS).where("tag", "=", "noise");
