import { openEscrow } from "../../services/cli/escrow/open-escrow.js";
import { formatAmount } from "../../services/escrow/amounts.js";
import { BURN } from "../../services/escrow/job.js";
import type { Cast } from "../cast.js";
import { chapter, confirm } from "../narrate.js";
import type { Stage } from "../stage.js";
import { BOUNTY, DEPOSIT } from "./jobs.js";

const CHANGES = [
  ["client", -BOUNTY, "paid for the one real fix"],
  ["fixer", BOUNTY, "won the bounty, and has its deposit back"],
  ["forger", -DEPOSIT, "lost its deposit"],
  ["gambler", -DEPOSIT, "lost its deposit"],
  ["burnt", 2 * DEPOSIT, "so that nobody gains from a FAIL"],
] as const;

/** Notes what everyone has now. What it returns tells how that has changed. Both ask the chain, not the service. */
export async function watchBalances(stage: Stage, cast: Cast): Promise<() => Promise<void>> {
  const { rpcUrl, contract, token } = (await cast.client.api.getService()).ledger;
  const { escrow } = await openEscrow(stage.path("client"), { chain: rpcUrl ?? "", contract });
  const read = async ([name]: (typeof CHANGES)[number]): Promise<bigint> => {
    const { tokens, credit } = await escrow.balances(name === "burnt" ? BURN : cast[name].address);
    return BigInt(name === "burnt" ? credit : (tokens ?? 0));
  };
  const before = await Promise.all(CHANGES.map(read));

  return async () => {
    chapter("5. The balances, read from the chain");
    await Promise.all([cast.client, cast.fixer].map((party) => party.fixbond("account", "withdraw")));
    for (const [at, row] of CHANGES.entries()) {
      const [name, expected, why] = row;
      const change = Number(formatAmount((await read(row)) - (before[at] ?? 0n), token));
      const amount = `${change > 0 ? "+" : ""}${change} ${token.symbol}`;
      confirm(`${name.padEnd(8)}${amount.padStart(9)}  ${why}`, change, expected);
    }
  };
}
