import type { Transaction } from "../../store/database.js";
import type { Change, EscrowEvent } from "../events.js";
import type { Effect } from "./rules.js";

/** Writes what a call did. The caller holds the ledger's lock. */
export async function recordEffect(tx: Transaction, effect: Effect, now: number, label = ""): Promise<EscrowEvent[]> {
  const { job, stakes = [] } = effect;
  await tx
    .updateTable("shadow_ledger")
    .set({ changed_at: `${now}` })
    .execute();
  if (job) {
    const row = { job: JSON.stringify(job) };
    await tx
      .insertInto("shadow_jobs")
      .values({ id: job.id, label, ...row })
      .onConflict((conflict) => conflict.column("id").doUpdateSet(row))
      .execute();
  }
  if (job?.outcome) {
    const settled = { settled_at: new Date(now * 1000), job: job.id, outcome: job.outcome };
    const lines = stakes.map(({ item, from, to, amount }) => ({ ...settled, item, payer: from, payee: to, amount }));
    await tx.insertInto("shadow_invoice_lines").values(lines).execute();
  }
  const events: EscrowEvent[] = [];
  for (const change of effect.changes) events.push(await recordChange(tx, change));
  return events;
}

export async function recordChange(tx: Transaction, change: Change): Promise<EscrowEvent> {
  const ledger = tx.updateTable("shadow_ledger");
  if (change.type === "keyRotated") await ledger.set({ settlement_key: change.key }).execute();
  if (change.type === "keyRevoked") {
    await ledger.set((e) => ({ revoked: e.fn<string[]>("array_append", ["revoked", e.val(change.key)]) })).execute();
  }
  if (change.type === "withdrawn")
    await tx.deleteFrom("shadow_credits").where("account", "=", change.account).execute();
  if (change.type === "credited") {
    await tx
      .insertInto("shadow_credits")
      .values({ account: change.account, amount: change.amount })
      .onConflict((conflict) =>
        conflict.column("account").doUpdateSet((e) => ({ amount: e("shadow_credits.amount", "+", change.amount) })),
      )
      .execute();
  }
  const inserted = tx.insertInto("shadow_events").values({ change: JSON.stringify(change) });
  return { ...(await inserted.returning("id").executeTakeFirstOrThrow()), ...change };
}
