import { openEscrow } from "../../services/cli/escrow/open-escrow.js";
import { wallets } from "../support/chain.js";
import { Desk } from "./desk.js";
import { Operator } from "./operator.js";

/** A data folder whose local chain this process hosts, so that no command has to start it again. */
export async function localDesk() {
  const desk = await Desk.open();
  const opened = await openEscrow(desk.home, { chain: "local" });
  const local = opened.local!;
  await local.giveGas(wallets.stranger.address);
  for (const party of ["client", "agent"]) await desk.as(party, "faucet");
  return {
    desk,
    local,
    operator: await Operator.at(desk, opened.escrow),
    tokens: async (party: keyof typeof wallets) =>
      BigInt((await opened.escrow.balances(wallets[party].address)).tokens!),
    close: () => opened.close().finally(() => desk.remove()),
  };
}

export type LocalDesk = Awaited<ReturnType<typeof localDesk>>;
