import { type Selectable } from "kysely";
import { z } from "zod";
import { GROUNDS, testsBySubject } from "../../gate/records/beliefs.js";
import { showScreening } from "../../gate/steps/own-task.js";
import type { Database, Tables } from "../../store/database.js";
import type { Seal } from "../../verdict/screening/seal.js";
import type { BeliefView } from "../../wire/belief.js";
import type { Caller } from "../caller.js";
import { contextOf } from "../context-of.js";
import { decodeCursor, type Page, type PageQuery, toPage } from "../cursor.js";
import type { Parts } from "../parts.js";
import { ownTask } from "../tasks/own-task.js";

type Row = Selectable<Tables["beliefs"]>;

const MOST_FOR_A_HOLD = 200;
const MOST_OBSERVATIONS = 20;

/** Least confident first, so noise leads. Only the owner of a task that is not erased gets its tests' names. */
export async function listBeliefs(
  { db, gate }: Pick<Parts, "db" | "gate">,
  caller: Caller,
  id: string,
  { cursor, limit }: PageQuery,
): Promise<Page<BeliefView>> {
  const { digest, owner, state } = await ownTask(db, caller, id);
  const [confidence, after] = cursor === undefined ? [-1, 0] : decodeCursor(cursor, z.tuple([z.number(), z.int()]));
  const rows = await beliefsOf(db, digest ?? "")
    .where((row) => row(row.refTuple("confidence", "id"), ">", row.tuple(confidence, `${after}`)))
    .limit(limit + 1)
    .execute();
  const page = toPage(
    rows,
    limit,
    (row) => [row.confidence, Number(row.id)],
    (row) => row,
  );
  const isNamed = digest !== null && state === "admitted" && owner === caller.name;
  const seal = isNamed ? await showScreening(gate, contextOf(caller), digest) : undefined;
  return { ...page, items: await viewsOf(db, page.items, seal) };
}

/** What a held job rests on, and nothing of the task's other jobs. The seal shows that the gate let the reviewer in. */
export async function beliefsOfHold(db: Database, job: string, task: string, seal: Seal): Promise<BeliefView[]> {
  const own = beliefsOf(db, task).where((row) =>
    row.or([row("claim", "in", GROUNDS), row("subject", "in", ["", job])]),
  );
  return viewsOf(db, await own.limit(MOST_FOR_A_HOLD).execute(), seal);
}

const beliefsOf = (db: Database, task: string) =>
  db.selectFrom("beliefs").selectAll().where("task", "=", task).orderBy("confidence").orderBy("id");

async function viewsOf(db: Database, rows: readonly Row[], seal: Seal | undefined): Promise<BeliefView[]> {
  if (rows.length === 0) return [];
  const tests = seal && testsBySubject(seal);
  const ids = rows.map(({ id }) => id);
  const all = await db.selectFrom("belief_observations").selectAll().where("belief", "in", ids).orderBy("id").execute();
  return rows.map(({ id, claim, subject, tag, confidence, observed_at }) => {
    const own = all.filter(({ belief }) => belief === id);
    return {
      ...{ claim, tag, confidence, source: own.at(-1)?.source ?? "screening", date: observed_at.toISOString() },
      test: tests?.get(subject) ?? null,
      job: claim === "test_stable" || subject === "" ? null : subject,
      history: own
        .filter((_, at) => at === 0 || at > own.length - MOST_OBSERVATIONS)
        .map(({ source, stance, observed_at, finding, runs, lapses, hash_seed }) => ({
          ...{ source, stance, date: observed_at.toISOString() },
          ...{ finding, runs, lapses, hashSeed: hash_seed },
        })),
    };
  });
}
