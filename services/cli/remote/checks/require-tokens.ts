import { LOCAL_CHAIN_ID } from "../../../escrow/chain/networks.js";
import { Refusal } from "../../../verdict/diagnostic.js";
import type { Party } from "../../escrow/with-escrow.js";
import { money } from "../../escrow/words/quantities.js";

export async function requireTokens({ escrow, wallet }: Party, amount: string): Promise<void> {
  const { ledger } = escrow;
  const has = (await escrow.balances(wallet.address)).tokens ?? "0";
  if (BigInt(has) >= BigInt(amount)) return;
  const source = ledger.chainId === LOCAL_CHAIN_ID ? "`fixbond account faucet` gives test tokens. " : "";
  throw new Refusal(
    "INSUFFICIENT_TOKENS",
    `This takes ${money(amount, ledger)}, and your wallet has ${money(has, ledger)}.`,
    {
      hint: `${source}\`fixbond account withdraw\` collects what earlier jobs have credited.`,
    },
  );
}
