import type { Escrow } from "../escrow.js";
import type { LocalChain } from "./open-local-chain.js";

const LOW_GAS = 10n ** 18n;

/** Only when it is low, since each gift is a line in the chain's history. */
export async function topUpGas(local: LocalChain, escrow: Pick<Escrow, "balances">, account: string): Promise<void> {
  if (BigInt((await escrow.balances(account)).gas ?? 0) < LOW_GAS) await local.giveGas(account);
}
