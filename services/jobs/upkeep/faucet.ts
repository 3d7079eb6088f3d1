import type { LocalChain } from "../../escrow/local/open-local-chain.js";
import { Refusal } from "../../verdict/diagnostic.js";
import type { Caller } from "../caller.js";
import type { Parts } from "../parts.js";

const WHOLE_TOKENS = 1_000_000n;
const LOW_GAS = 10n ** 18n;

/** Fills the caller's wallet up to an amount, and does not add it: so a repeat mints nothing more. */
export async function useFaucet(
  { escrow }: Pick<Parts, "escrow">,
  local: LocalChain | undefined,
  { address }: Caller,
): Promise<{ tokens: string; gas: string }> {
  if (!local) {
    const hint = escrow.ledger.kind === "shadow" ? "Shadow mode needs no tokens." : "Use the test network's faucets.";
    throw new Refusal("FAUCET_NOT_FOUND", "Only a service on the local chain has a faucet.", { hint });
  }
  if (address === null) {
    throw new Refusal("WALLET_NEEDED", "This account has no wallet to fill.", { hint: "Prove your wallet first." });
  }
  const had = await escrow.balances(address);
  if (BigInt(had.gas ?? 0) < LOW_GAS) await local.giveGas(address);
  const lacking = WHOLE_TOKENS * 10n ** BigInt(escrow.ledger.token.decimals) - BigInt(had.tokens ?? 0);
  if (lacking > 0n) await local.giveTokens(address, lacking);
  const { tokens, gas } = await escrow.balances(address);
  return { tokens: tokens ?? "0", gas: gas ?? "0" };
}
