import type { Chain } from "../../escrow/chain/connect-chain.js";
import { LOCAL_CHAIN_ID } from "../../escrow/chain/networks.js";
import type { EvmSigner } from "../../signing/signers/signer.js";
import { openHome } from "../home.js";
import { withInterrupt } from "../interrupt.js";
import { openProgress } from "../progress.js";
import { openWallet, type WalletOptions } from "../wallet/open-wallet.js";
import type { LedgerOptions } from "./ledger-options.js";
import { isShadow, type OpenEscrow, openEscrow } from "./open-escrow.js";

export type PartyOptions = LedgerOptions & WalletOptions;

export interface Party extends OpenEscrow {
  readonly home: string;
  readonly wallet: EvmSigner;
}

const ONE_ETHER = 10n ** 18n;

export function withEscrow<T>(options: LedgerOptions, use: (opened: OpenEscrow) => Promise<T>): Promise<T> {
  const work = async (): Promise<T> => {
    const opened = await openEscrow(openHome(), options);
    return use(opened).finally(() => opened.close());
  };
  // A private database server has to be left properly. On a chain, Ctrl-C may end the process at any moment.
  return isShadow(options) ? withInterrupt(work) : work();
}

/** Opens the wallet and the ledger. What an earlier run left under way is finished first, so `use` sees its effect. */
export async function asParty<T>(options: PartyOptions, use: (party: Party) => Promise<T>): Promise<T> {
  const home = openHome();
  const wallet = await openWallet(home, options);
  return withEscrow(options, (opened) =>
    whileSending(opened.chain, wallet.address, async () => {
      await opened.escrow.resume(wallet);
      return use({ ...opened, home, wallet });
    }),
  );
}

/** Gives gas where it is free, and says what the wait is for where there is one. */
export async function whileSending<T>(chain: Chain | undefined, sender: string, work: () => Promise<T>): Promise<T> {
  if (chain?.chainId === LOCAL_CHAIN_ID) await giveGas(chain, sender);
  if (!chain || chain.confirmations === 1) return work();
  const progress = openProgress();
  progress.step(`Each transaction waits for ${chain.confirmations} confirmations. After Ctrl-C, run this again.`);
  return work().finally(() => progress.close());
}

/** By the node's own method, so that it also serves a party who has only the local chain's URL. */
async function giveGas(chain: Chain, account: string): Promise<void> {
  const { explainRefusal } = await import("../../escrow/chain/connect-chain.js");
  const { RpcRefusal } = await import("../../escrow/chain/rpc.js");
  const balance = await chain.request("eth_getBalance", [account as `0x${string}`, "latest"]).catch(explainRefusal);
  if (BigInt(balance) >= ONE_ETHER) return;
  await chain.request("fixbond_giveGas" as never, [account] as never).catch((error: unknown) => {
    // Another node with this chain id lacks the method. If the gas is too little, sending says so.
    if (!(error instanceof RpcRefusal)) throw error;
  });
}
