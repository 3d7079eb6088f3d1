import type { LocalChain } from "../../escrow/local/open-local-chain.js";
import { topUpGas } from "../../escrow/local/top-up-gas.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { walletOf } from "../accounts/wallet-of.js";
import type { Caller } from "../caller.js";
import type { Parts } from "../parts.js";

const WHOLE_TOKENS = 1_000_000n;

/** Fills the caller's wallet up to an amount, and does not add it: so a repeat mints nothing more. */
export async function useFaucet(
  { escrow }: Pick<Parts, "escrow">,
  local: LocalChain | undefined,
  caller: Caller,
): Promise<{ tokens: string; gas: string }> {
  if (!local) {
    const hint = escrow.ledger.kind === "shadow" ? "Shadow mode needs no tokens." : "Use the test network's faucets.";
    throw new Refusal("FAUCET_NOT_FOUND", "Only a service on the local chain has a faucet.", { hint });
  }
  const address = walletOf(caller);
  await topUpGas(local, escrow, address);
  const had = await escrow.balances(address);
  const lacking = WHOLE_TOKENS * 10n ** BigInt(escrow.ledger.token.decimals) - BigInt(had.tokens ?? 0);
  if (lacking > 0n) await local.giveTokens(address, lacking);
  const { tokens, gas } = await escrow.balances(address);
  return { tokens: tokens ?? "0", gas: gas ?? "0" };
}
