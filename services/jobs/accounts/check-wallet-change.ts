import type { Transaction } from "../../store/database.js";
import { lockUntilEnd } from "../../store/lock-until-end.js";
import { Refusal } from "../../verdict/diagnostic.js";
import type {} from "./tables.js";

/** Access to a job goes by wallet. So a wallet has one account. */
export async function checkWalletChange(transaction: Transaction, account: string, address: string): Promise<void> {
  await lockUntilEnd(transaction, `wallet ${address}`);
  const holder = await transaction
    .selectFrom("gate_accounts")
    .innerJoin("accounts", "name", "actor")
    .select("name")
    .where("address", "=", address)
    .executeTakeFirst();
  if (holder?.name === account) return;
  if (holder) {
    const hint = "Use a wallet for each account. If that account is yours, the operator can issue it a new token.";
    throw new Refusal("WALLET_TAKEN", "Another account has proved that wallet.", { hint });
  }
}
