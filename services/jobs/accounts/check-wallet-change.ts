import { addressOfAccount } from "../../gate/records/people.js";
import type { Transaction } from "../../store/database.js";
import { lockUntilEnd } from "../../store/lock-until-end.js";
import { Refusal } from "../../verdict/diagnostic.js";
import type {} from "../records/tables.js";
import type {} from "./tables.js";

/** Access to a job goes by wallet. So a wallet has one account, and an account keeps its wallet while a job needs it. */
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
  const former = await addressOfAccount(transaction, account);
  if (former === undefined) return;
  const live = await transaction
    .selectFrom("jobs")
    .select("id")
    .where("state", "not in", ["settled", "lapsed"])
    .where((where) => where.or({ client: former, agent: former, reviewer: former }))
    .limit(1)
    .executeTakeFirst();
  if (live) {
    const hint = "Wait until that job has ended, or ask for another account for the new wallet.";
    throw new Refusal("WALLET_IN_USE", `The account's present wallet is a party to the job ${live.id}.`, { hint });
  }
}
