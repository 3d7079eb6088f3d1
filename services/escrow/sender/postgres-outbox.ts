import type { JSONColumnType } from "kysely";
import type { Database, Transaction } from "../../store/database.js";
import { lockUntilEnd } from "../../store/lock-until-end.js";
import { takeTurns } from "../in-turn.js";
import type { Outbox, OutboxEntries, OutboxEntry } from "./outbox.js";

declare module "../../store/database.js" {
  interface Tables {
    chain_outbox: { wallet: string; key: string; nonce: string; finished: boolean; entry: JSONColumnType<OutboxEntry> };
  }
}

/** The service's outbox. `db` must not be a transaction: an entry has to outlast whatever its caller rolls back. */
export function postgresOutbox(db: Database): Outbox {
  // Callers queue here first, or those waiting for a lock would take every connection from the one that holds it.
  const inTurn = takeTurns();
  const locked = <T>(name: string, work: (transaction: Transaction) => Promise<T>): Promise<T> =>
    db.transaction().execute(async (transaction) => {
      await lockUntilEnd(transaction, name);
      return work(transaction);
    });
  return {
    open: (wallet, work) => inTurn(wallet, () => locked(`outbox ${wallet}`, (tx) => work(entriesOf(tx, wallet)))),
    reserve: (wallet, work) => inTurn("reserved", () => locked(`outbox ${wallet} reserved`, work)),
  };
}

function entriesOf(transaction: Transaction, wallet: string): OutboxEntries {
  const entries = transaction.selectFrom("chain_outbox").select("entry").where("wallet", "=", wallet);
  return {
    find: async (key) => (await entries.where("key", "=", key).executeTakeFirst())?.entry,
    unfinished: async () =>
      (await entries.where("finished", "=", false).orderBy("nonce").execute()).map((row) => row.entry),
    async save(entry) {
      const row = { nonce: `${entry.nonce}`, finished: entry.ending !== null, entry: JSON.stringify(entry) };
      await transaction
        .insertInto("chain_outbox")
        .values({ wallet, key: entry.key, ...row })
        .onConflict((conflict) => conflict.columns(["wallet", "key"]).doUpdateSet(row))
        .execute();
    },
  };
}
