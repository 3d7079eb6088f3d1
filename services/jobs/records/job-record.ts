import type { Selectable, Updateable } from "kysely";
import type { Database, Tables, Transaction } from "../../store/database.js";
import type { Life } from "../life/life.js";
import type {} from "./tables.js";

export type JobRow = Selectable<Tables["jobs"]>;
export type JobRecord = Omit<JobRow, "key_revoked"> & Life;

export function recordOf<Of extends JobRow>({
  key_revoked,
  ...row
}: Of): Omit<Of, "key_revoked"> & { keyRevoked: boolean } {
  return { ...row, keyRevoked: key_revoked };
}

export function columnsOf(
  life: Life,
): Omit<Life, "keyRevoked" | "finding"> & Required<Pick<Updateable<Tables["jobs"]>, "key_revoked" | "finding">> {
  const { state, stage, deadline, key, agent, patch, verdict, receipt, hold, disputed, decision, outcome } = life;
  const finding = life.finding && JSON.stringify(life.finding);
  const same = { state, stage, deadline, key, agent, patch, verdict, receipt, hold, disputed, decision, outcome };
  return { ...same, finding, key_revoked: life.keyRevoked };
}

export async function findJob(db: Database, id: string): Promise<JobRecord | undefined> {
  const row = await db.selectFrom("jobs").selectAll().where("id", "=", id).executeTakeFirst();
  return row && recordOf(row);
}

/** Whoever changes a job's life holds this lock, so its events commit in the order of their ids. */
export async function lockJob(tx: Transaction, id: string): Promise<JobRecord | undefined> {
  const row = await tx.selectFrom("jobs").selectAll().where("id", "=", id).forNoKeyUpdate().executeTakeFirst();
  return row && recordOf(row);
}
