import { sql } from "kysely";
import type { Database } from "../../store/database.js";
import { TAGS } from "../../verdict/beliefs/belief.js";
import type {} from "../challenge/tables.js";
import { each, type Family, secondsOf, single } from "./source.js";

const howMany = sql<number>`count(*)::int`.as("count");

export async function ofChallenges({ db }: { readonly db: Database }): Promise<Family[]> {
  const beliefs = await db.selectFrom("beliefs").select(["tag", howMany]).groupBy("tag").execute();
  const challenges = await db.selectFrom("challenges").select(["result", howMany]).groupBy("result").execute();
  const pending = await db.selectFrom("corrections").select(howMany).where("outcome", "is", null).executeTakeFirst();
  const ended = db.selectFrom("challenge_passes").selectAll().where("ended_at", "is not", null);
  const last = await ended.orderBy("ended_at", "desc").limit(1).executeTakeFirst();
  return [
    each("fixbond_beliefs", "Beliefs by tag", TAGS, (tag) => [
      { tag },
      beliefs.find((row) => row.tag === tag)?.count ?? 0,
    ]),
    each("fixbond_challenges_total", "Challenges by result", ["confirmed", "contradicted", "unsure"], (result) => [
      { result },
      challenges.find((row) => row.result === result)?.count ?? 0,
    ]),
    single("fixbond_corrections_pending", "Freezes and errata that a contradiction still calls for", pending?.count),
    single(
      "fixbond_challenge_pass_timestamp_seconds",
      "When a pass last ended, or 0",
      secondsOf(last?.ended_at ?? undefined),
    ),
    single("fixbond_challenges_left_over", "What that pass's budget had no room for", last?.left_over ?? 0),
  ];
}
