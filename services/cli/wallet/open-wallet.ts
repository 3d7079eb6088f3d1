import type { EvmSigner } from "../../signing/signers/signer.js";
import { readWallet } from "../../signing/wallets/wallet-store.js";
import { readPassphrase } from "../keys/read-passphrase.js";

export interface WalletOptions {
  /** A name or a path. */
  readonly wallet: string;
  readonly passphraseFile?: string | undefined;
}

export async function openWallet(home: string, { wallet, passphraseFile }: WalletOptions): Promise<EvmSigner> {
  return (await readWallet(home, wallet)).unlock(() => readPassphrase(passphraseFile, "existing", "the wallet"));
}

/** It takes a passphrase only for a keystore that does not show its address. */
export async function walletAddress(home: string, options: WalletOptions): Promise<string> {
  return (await readWallet(home, options.wallet)).address ?? (await openWallet(home, options)).address;
}
