import { randomUUID } from "node:crypto";
import { parseAmount } from "../../../escrow/amounts.js";
import { mintTestTokens } from "../../../escrow/chain/deploy.js";
import { EscrowRefusal } from "../../../escrow/refusals.js";
import { Sender } from "../../../escrow/sender/sender.js";
import { Refusal } from "../../../verdict/diagnostic.js";
import { partiesOutbox } from "../open-chain.js";
import type { Report } from "../report.js";
import { asParty, type PartyOptions } from "../with-escrow.js";
import { money } from "../words/quantities.js";

/** Fills the wallet up to an amount, and does not add it: so a repeat after a crash mints nothing more. */
export function faucet(amount: string, options: PartyOptions): Promise<Report> {
  return asParty(options, async ({ escrow, chain, wallet, home }) => {
    if (!chain) throw new Refusal("NEEDS_CHAIN", "Shadow mode has no tokens, and no job there needs any.");
    const { ledger } = escrow;
    const account = wallet.address;
    const [wanted, had] = [parseAmount(amount, ledger.token), BigInt((await escrow.balances(account)).tokens ?? 0)];
    const minted = wanted > had ? wanted - had : 0n;
    if (minted > 0n) {
      const sender = new Sender(chain, wallet, partiesOutbox(home));
      const mint = { token: ledger.token.address, account, amount: minted };
      await mintTestTokens(sender, mint, randomUUID()).catch((error: unknown) => {
        if (!(error instanceof EscrowRefusal)) throw error;
        const hint = "Get it from whoever issues it.";
        throw new Refusal("NOT_A_TEST_TOKEN", `${ledger.token.symbol} does not let this wallet mint it.`, { hint });
      });
    }
    const balances = await escrow.balances(account);
    const has = money(balances.tokens ?? 0n, ledger);
    const did =
      minted > 0n
        ? `Minted ${money(minted, ledger)}, which is worth nothing. ${account} now has ${has}.`
        : `${account} has ${has} already, so nothing was minted. Name a larger amount for more.`;
    return { lines: [did], json: { ledger, wallet: account, minted: `${minted}`, balances } };
  });
}
