import { randomBytes } from "node:crypto";
import type { Database } from "../../store/database.js";
import { Refusal } from "../../verdict/diagnostic.js";
import type { TokenUnit } from "../amounts.js";
import { parseAddress } from "../calls.js";
import type { Ledger, LedgerKeys } from "../escrow.js";
import { ZERO_ADDRESS } from "../job.js";
import { EscrowRefusal } from "../refusals.js";
import { recordChange } from "./record-effect.js";

const DEFAULT_CURRENCY: TokenUnit = { symbol: "USD", decimals: 6 };

/** The database's ledger, made on first use. Its random address keeps a signature from serving in any other. */
export async function ensureLedger(
  db: Database,
  keys: () => LedgerKeys | Promise<LedgerKeys>,
  currency: TokenUnit | undefined,
): Promise<Ledger> {
  const select = db.selectFrom("shadow_ledger").selectAll();
  if (!(await select.executeTakeFirst())) await create(db, await keys(), currency ?? DEFAULT_CURRENCY);
  const { contract, token, symbol, decimals } = await select.executeTakeFirstOrThrow();
  if (currency && (currency.symbol !== symbol || currency.decimals !== decimals)) {
    throw new Refusal("CURRENCY_FIXED", `This database's ledger counts in ${symbol}, with ${decimals} decimals.`, {
      hint: "Use another database for another currency.",
    });
  }
  return { kind: "shadow", name: "Shadow", chainId: 0, contract, token: { address: token, symbol, decimals } };
}

async function create(db: Database, keys: LedgerKeys, { symbol, decimals }: TokenUnit): Promise<void> {
  const [key, admin] = [parseAddress(keys.settlementKey), parseAddress(keys.keyAdmin)];
  if (key === ZERO_ADDRESS || admin === ZERO_ADDRESS) throw new EscrowRefusal("ZERO_ADDRESS");
  if (!/^[A-Za-z]{1,12}$/.test(symbol) || !Number.isInteger(decimals) || decimals < 0 || decimals > 18) {
    throw new Refusal("CURRENCY_INVALID", "A currency has a symbol of 1 to 12 letters, and 0 to 18 decimals.");
  }
  const random = (): string => `0x${randomBytes(20).toString("hex")}`;
  const row = { contract: random(), token: random(), symbol, decimals, key_admin: admin, settlement_key: key };
  await db.transaction().execute(async (tx) => {
    const created = await tx
      .insertInto("shadow_ledger")
      .values({ sole: true, ...row, revoked: [], changed_at: "0" })
      .onConflict((conflict) => conflict.doNothing())
      .returning("sole")
      .executeTakeFirst();
    if (created) await recordChange(tx, { type: "keyRotated", key });
  });
}
