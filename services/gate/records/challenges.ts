import type { Selectable } from "kysely";
import type { Database, Tables } from "../../store/database.js";
import type {} from "./belief-tables.js";

export type StoredChallenge = Selectable<Tables["challenges"]>;

export function findChallenge(db: Database, id: string): Promise<StoredChallenge | undefined> {
  return db.selectFrom("challenges").selectAll().where("id", "=", id).executeTakeFirst();
}

/** Oldest first. */
export function attemptsAt(db: Database, challenge: string): Promise<Tables["challenge_attempts"][]> {
  return db
    .selectFrom("challenge_attempts")
    .selectAll()
    .where("challenge", "=", challenge)
    .orderBy("attempt")
    .execute();
}

/** From then on they no longer count against the pass's budget. */
export async function endAttempts(db: Database, challenge: string, at: Date): Promise<void> {
  const attempts = db.updateTable("challenge_attempts").where("challenge", "=", challenge);
  await attempts.where("ended_at", "is", null).set({ ended_at: at }).execute();
}

/** The first result stands. Resolves to whether that is this one. */
export async function closeChallenge(
  db: Database,
  id: string,
  { result, reason }: Pick<StoredChallenge, "result" | "reason">,
  at: Date,
): Promise<boolean> {
  const open = db.updateTable("challenges").where("id", "=", id).where("result", "is", null);
  const { numUpdatedRows } = await open.set({ result, reason }).executeTakeFirstOrThrow();
  await endAttempts(db, id, at);
  return numUpdatedRows > 0n;
}
