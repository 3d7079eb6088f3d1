import { type Insertable, sql } from "kysely";
import type { Database, Tables } from "../../store/database.js";
import type { Claim, Observation, Tag, TaggedBelief } from "../../verdict/beliefs/belief.js";
import { confidenceOf, groundsOf, tagOf } from "../../verdict/beliefs/rules.js";
import { saltedDigest, type Seal } from "../../verdict/screening/seal.js";
import { sha256 } from "../../verdict/tree/tree.js";
import type {} from "./belief-tables.js";

/** The claims about a task's tests, on which its verdicts rest. */
export const GROUNDS: readonly Claim[] = ["tests_catch_bug", "base_fails", "tests_stable", "test_stable"];

/** An observation, with the belief that it is of. */
export type Noted = Pick<Tables["beliefs"], "claim" | "subject"> &
  Omit<Insertable<Tables["belief_observations"]>, "id" | "belief" | "observed_at">;

/** A statement takes at most 65,535 parameters. */
const AT_ONCE = 1000;

/** Without the salt, which goes when the task is erased, nobody can tell which test this is. */
export function subjectOfTest({ salt }: Pick<Seal, "salt">, test: string | undefined): string {
  return test === undefined ? "" : saltedDigest(salt, "test", sha256(test));
}

/** The way back from a belief's subject to its test. */
export function testsBySubject(seal: Seal): Map<string, string> {
  const { hidden, regression, inProcess } = seal.tests;
  return new Map([...hidden, ...regression, ...inProcess].map((test) => [subjectOfTest(seal, test), test]));
}

/** Begins each belief that is not held yet with its first observation, and leaves the others as they are. */
export async function beginBeliefs(tx: Database, task: string, firsts: readonly Noted[], at: Date): Promise<void> {
  for (const some of inBatches(firsts)) {
    const rows = some.map((first) => ({ task, claim: first.claim, subject: first.subject, ...assess([first], at) }));
    const insert = tx.insertInto("beliefs").values(rows);
    const begun = await insert
      .onConflict((conflict) => conflict.doNothing())
      .returningAll()
      .execute();
    await append(tx, begun, some, at);
  }
}

/** Adds to the history of beliefs that are held, and has the rules assess them again. Call it under the task's lock. */
export async function addObservations(tx: Database, task: string, all: readonly Noted[], at: Date): Promise<void> {
  for (const some of inBatches(all)) {
    const subjects = some.map(({ subject }) => subject);
    const held = tx.selectFrom("beliefs").selectAll().where("task", "=", task).where("subject", "in", subjects);
    const ids = await append(tx, await held.execute(), some, at);
    if (ids.length === 0) continue;
    const histories = await tx
      .selectFrom("belief_observations")
      .select(["belief", sql<Observation[]>`json_agg(json_build_object('source', source, 'stance', stance))`.as("all")])
      .where("belief", "in", ids)
      .groupBy("belief")
      .execute();
    // Most of a task's tests have the same history, so there are only a few updates.
    const alike = new Map<string, { history: Observation[]; beliefs: string[] }>();
    for (const { belief, all: history } of histories) {
      const key = `${tagOf(history)} ${confidenceOf(history)}`;
      if (!alike.has(key)) alike.set(key, { history, beliefs: [] });
      alike.get(key)?.beliefs.push(belief);
    }
    for (const { history, beliefs } of alike.values()) {
      await tx.updateTable("beliefs").set(assess(history, at)).where("id", "in", beliefs).execute();
    }
  }
}

/** The weakest tag under a verdict on this task. Where nothing is on record, there is no fact. */
export async function readGrounds(db: Database, task: string, proven: boolean): Promise<Tag> {
  return groundsOf(await groundRows(db, task).select(["claim", "tag"]).distinct().execute(), proven);
}

/** The task's beliefs as they stand, for a verdict's evidence. */
export async function taggedBeliefs(db: Database, task: string, seal: Seal): Promise<TaggedBelief[]> {
  const rows = await groundRows(db, task).select(["claim", "subject", "tag"]).orderBy("id").execute();
  const tests = testsBySubject(seal);
  return rows.map(({ claim, subject, tag }) => {
    const test = tests.get(subject);
    return { claim, ...(test !== undefined && { test }), tag };
  });
}

const groundRows = (db: Database, task: string) =>
  db.selectFrom("beliefs").where("task", "=", task).where("claim", "in", GROUNDS);

function assess(history: readonly Observation[], at: Date): { tag: Tag; confidence: number; observed_at: Date } {
  return { tag: tagOf(history), confidence: confidenceOf(history), observed_at: at };
}

/** Resolves to the beliefs that got an observation. */
async function append(
  tx: Database,
  beliefs: readonly { id: string; claim: Claim; subject: string }[],
  noted: readonly Noted[],
  at: Date,
): Promise<string[]> {
  const ids = new Map(beliefs.map(({ id, claim, subject }) => [`${claim} ${subject}`, id]));
  const rows = noted.flatMap(({ claim, subject, ...observation }) => {
    const belief = ids.get(`${claim} ${subject}`);
    return belief === undefined ? [] : { ...observation, belief, observed_at: at };
  });
  if (rows.length > 0) await tx.insertInto("belief_observations").values(rows).execute();
  return rows.map(({ belief }) => belief);
}

function* inBatches<Item>(items: readonly Item[]): Generator<readonly Item[]> {
  for (let at = 0; at < items.length; at += AT_ONCE) yield items.slice(at, at + AT_ONCE);
}
