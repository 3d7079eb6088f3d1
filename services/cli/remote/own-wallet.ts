import type { Account } from "../../client/index.js";
import { readWallet, walletNames } from "../../signing/wallets/wallet-store.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { openHome } from "../home.js";
import type { WalletOptions } from "../wallet/open-wallet.js";

export interface OwnWalletOptions {
  readonly wallet?: string | undefined;
  readonly passphraseFile?: string | undefined;
}

export function provedAddress({ name, role, address }: Account): string {
  if (address !== null) return address;
  if (role === "operator" || role === "worker") {
    throw new Refusal(
      "ROLE_FORBIDDEN",
      `The token is for the ${role} account ${name}, which cannot be a job's party.`,
      {
        hint: "Give the token of a client, an agent or a reviewer, in FIXBOND_TOKEN or with --token-file.",
      },
    );
  }
  throw new Refusal("WALLET_NOT_PROVED", `The account ${name} has not proved a wallet.`, {
    hint: "Run `fixbond wallet create`, then `fixbond account wallet`.",
  });
}

/** The wallet that was named, or else the one in the data folder that has the account's address. */
export async function ownWallet(address: string, { wallet, passphraseFile }: OwnWalletOptions): Promise<WalletOptions> {
  if (wallet) return { wallet, passphraseFile };
  const home = openHome();
  for (const name of await walletNames(home)) {
    // One bad file does not hide the others.
    const found = await readWallet(home, name).catch(() => undefined);
    if (found?.address === address) return { wallet: name, passphraseFile };
  }
  throw new Refusal("WALLET_NOT_FOUND", `No wallet in ${home} has your account's address, ${address}.`, {
    hint: "Give its file with --wallet. `fixbond wallet list` shows those that are here.",
  });
}

export function requireAddress(wallet: { readonly address: string }, address: string): void {
  if (wallet.address === address) return;
  throw new Refusal("WRONG_WALLET", `That wallet is ${wallet.address}, and your account's is ${address}.`, {
    hint: "Check --wallet and FIXBOND_WALLET.",
  });
}
