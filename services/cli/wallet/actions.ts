import { createWallet, readWallet, walletNames } from "../../signing/wallets/wallet-store.js";
import { type Diagnostic, Refusal } from "../../verdict/diagnostic.js";
import type { Report } from "../escrow/report.js";
import { openHome } from "../home.js";
import { readPassphrase } from "../keys/read-passphrase.js";
import { walletAddress, type WalletOptions } from "./open-wallet.js";

export async function create({ wallet, passphraseFile, encrypt }: WalletOptions & { encrypt?: true }): Promise<Report> {
  const encrypted = encrypt === true || passphraseFile !== undefined;
  const ask = (): Promise<string> => readPassphrase(passphraseFile, "new", "the wallet");
  const { address, path } = await createWallet(openHome(), wallet, encrypted ? ask : undefined);
  const lines = [
    `Made a wallet with the address ${address}.`,
    `Its key is in ${path}, ${encrypted ? "under your passphrase" : "with no passphrase"}, and nowhere else.`,
    `Back it up: without ${encrypted ? "both" : "it"}, what the address holds or is owed is lost.`,
  ];
  return { lines, json: { address, path, encrypted } };
}

export async function address(options: WalletOptions): Promise<Report> {
  const found = await walletAddress(openHome(), options);
  return { lines: [found], json: { address: found } };
}

/** One bad file does not hide the others. */
export async function list(): Promise<Report> {
  const home = openHome();
  const wallets = [];
  const warnings: Diagnostic[] = [];
  for (const name of await walletNames(home)) {
    try {
      const { address, path, encrypted } = await readWallet(home, name);
      wallets.push({ name, address, path, encrypted });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      warnings.push({ ...error.diagnostic, severity: "warning" });
    }
  }
  const lines = wallets.map(
    ({ name, address, encrypted }) =>
      `${(address ?? "(address not shown)").padEnd(42)}  ${name}${encrypted ? "  (passphrase)" : ""}`,
  );
  if (lines.length === 0) lines.push("There are no wallets. `fixbond wallet create` makes one.");
  return { lines, json: { wallets }, warnings };
}
