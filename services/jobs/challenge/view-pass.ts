import { sql } from "kysely";
import { z } from "zod";
import type { Database } from "../../store/database.js";
import { Refusal } from "../../verdict/diagnostic.js";
import type { PassSummary, PassView } from "../../wire/challenge.js";
import { decodeCursor, encodeCursor, type Page, type PageQuery } from "../cursor.js";
import type { Parts } from "../parts.js";
import { spentBy } from "./advance-pass.js";
import type { Pass } from "./subjects.js";

type Needs = Pick<Parts, "db" | "clock">;

const MOST_LISTED = 1000;
const howMany = sql<number>`count(*)::int`.as("count");

export async function listPasses(parts: Needs, { cursor, limit }: PageQuery): Promise<Page<PassSummary>> {
  const before = cursor === undefined ? undefined : decodeCursor(cursor, z.int());
  const passes = parts.db.selectFrom("challenge_passes").selectAll().orderBy("position", "desc");
  const rows = await (before === undefined ? passes : passes.where("position", "<", `${before}`))
    .limit(limit + 1)
    .execute();
  const items: PassSummary[] = [];
  for (const pass of rows.slice(0, limit)) items.push(await summaryOf(parts, pass));
  return { items, next: rows.length > limit ? encodeCursor(Number(rows[limit - 1]?.position)) : null };
}

/** It names no test: the operator may not know them. */
export async function viewPass(parts: Needs, id: string): Promise<PassView> {
  const { db } = parts;
  const pass = await db
    .selectFrom("challenge_passes")
    .selectAll()
    .where("id", "=", id.toLowerCase())
    .executeTakeFirst();
  if (!pass) throw new Refusal("PASS_NOT_FOUND", "There is no such challenge pass.");
  const challenges = await db
    .selectFrom("challenges")
    .innerJoin("gate_tasks", "gate_tasks.task", "challenges.task")
    .select(["id", "upload as task", "challenges.task as digest", "title", "job", "expected", "result", "reason"])
    .where("pass", "=", pass.id)
    .orderBy(sql`result is distinct from 'contradicted'`)
    .orderBy("challenges.position")
    .limit(MOST_LISTED)
    .execute();
  const [said, corrections] = [await observedBy(db, pass), await correctionsOf(db, pass)];
  const count = (id: string, wanted: (row: (typeof said)[number]) => boolean): number =>
    said.reduce((sum, row) => sum + (row.challenge === id && wanted(row) ? row.count : 0), 0);
  return {
    ...(await summaryOf(parts, pass)),
    challenges: challenges.map(({ id, ...challenge }) => ({
      ...challenge,
      beliefs: {
        agreed: count(id, ({ stance }) => stance === "agrees"),
        needPinning: count(id, ({ finding }) => finding === "needs_pinning"),
        wavered: count(id, ({ stance }) => stance === "wavers"),
        contradicted: count(id, ({ stance }) => stance === "contradicts"),
      },
      corrections: corrections.flatMap(({ challenge, ...correction }) => (challenge === id ? correction : [])),
    })),
  };
}

const observedBy = (db: Database, { id }: Pass) =>
  db
    .selectFrom("belief_observations")
    .innerJoin("challenges", "challenges.id", "challenge")
    .select(["challenge", "stance", "finding", howMany])
    .where("pass", "=", id)
    .groupBy(["challenge", "stance", "finding"])
    .execute();

const correctionsOf = (db: Database, { id }: Pass) =>
  db
    .selectFrom("corrections")
    .innerJoin("challenges", "challenges.id", "challenge")
    .select(["challenge", "corrections.job", "outcome", "erratum"])
    .where("pass", "=", id)
    .orderBy("corrections.id")
    .execute();

async function summaryOf({ db, clock }: Needs, pass: Pass): Promise<PassSummary> {
  const results = db.selectFrom("challenges").select(["result", howMany]).where("pass", "=", pass.id);
  const rows = await results.groupBy("result").execute();
  const total = (wanted: string): number => rows.find(({ result }) => result === wanted)?.count ?? 0;
  return {
    ...{ id: pass.id, askedBy: pass.asked_by, budget: pass.budget, spent: await spentBy(db, pass.id, clock()) },
    ...{ startedAt: pass.started_at.toISOString(), endedAt: pass.ended_at?.toISOString() ?? null },
    ...{ confirmed: total("confirmed"), contradicted: total("contradicted"), unsure: total("unsure") },
    leftOver: pass.left_over,
  };
}
