import type { Domain } from "../../../verifier-js/crypto/eip712.js";
import type { Database, Tables } from "../../store/database.js";
import type {} from "./tables.js";

/** What tells one ledger's jobs from another's in the same database. */
export function ledgerName({ chainId, contract }: Domain): string {
  return `${chainId}:${contract}`;
}

/** How far the ledger has been followed. One that is new to this database begins at its start. */
export async function readCursor(db: Database, ledger: string): Promise<Tables["ledger_cursors"]> {
  const found = await db.selectFrom("ledger_cursors").selectAll().where("ledger", "=", ledger).executeTakeFirst();
  if (found) return found;
  const insert = db.insertInto("ledger_cursors").values({ ledger, cursor: null, time: 0 });
  await insert.onConflict((conflict) => conflict.doNothing()).execute();
  return readCursor(db, ledger);
}
