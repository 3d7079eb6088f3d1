import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { Refusal } from "../../verdict/diagnostic.js";

/** EIP-1193. */
interface Provider {
  request(call: { method: string; params?: readonly unknown[] }): Promise<unknown>;
}

export interface Wallet {
  /** In lower case. */
  readonly address: string;
  readonly ask: (method: string, ...params: unknown[]) => Promise<unknown>;
}

const USER_REJECTED = 4001;

/** The browser's wallet, which must offer the `expected` address if one is given. */
export async function openWallet(expected?: string): Promise<Wallet> {
  const provider = (window as { ethereum?: Provider }).ethereum;
  if (!provider) {
    const hint = "Add a wallet extension and reload, or use the fixbond command.";
    throw new Refusal("WALLET_MISSING", "This browser has no wallet.", { hint });
  }
  const ask: Wallet["ask"] = (method, ...params) =>
    provider.request({ method, params }).catch((error: unknown) => {
      if ((Object(error) as { code?: unknown }).code !== USER_REJECTED) throw error;
      throw new Refusal("WALLET_DECLINED", "You declined in your wallet.");
    });
  const offered = ((await ask("eth_requestAccounts")) as string[]).map((one) => one.toLowerCase());
  const address = offered.find((one) => expected === undefined || one === expected);
  if (address) return { address, ask };
  throw new Refusal("WALLET_WRONG_ACCOUNT", `Your wallet does not offer ${expected ?? "an account"}.`, {
    hint: "Select and connect that account in the wallet, then try again.",
  });
}

/** On another chain, the same address could be anyone's contract. */
export async function requireChain({ ask }: Wallet, chainId: number): Promise<void> {
  const isThere = async (): Promise<boolean> => Number(await ask("eth_chainId")) === chainId;
  if (await isThere()) return;
  // Whatever the wallet answers, only the chain that it is then on counts.
  await ask("wallet_switchEthereumChain", { chainId: `0x${chainId.toString(16)}` }).catch(() => undefined);
  if (await isThere()) return;
  throw new Refusal("WALLET_WRONG_CHAIN", `Your wallet is not on chain ${chainId}.`, {
    hint: "Add that network to the wallet and select it, then try again.",
  });
}

/** EIP-191. */
export async function signMessage({ address, ask }: Wallet, message: string): Promise<string> {
  return withStandardV(await ask("personal_sign", `0x${bytesToHex(utf8ToBytes(message))}`, address));
}

/** Some hardware wallets end a signature in 0 or 1, where the contract needs 27 or 28. */
export function withStandardV(signature: unknown): string {
  return String(signature)
    .toLowerCase()
    .replace(/^(0x[0-9a-f]{128})0([01])$/, (_, start: string, v: string) => start + (v === "0" ? "1b" : "1c"));
}
