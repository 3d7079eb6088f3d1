import type { Page } from "playwright-core";
import {
  createWalletClient,
  hashMessage,
  hashTypedData,
  type Hex,
  http,
  keccak256,
  parseSignature,
  serializeTransaction,
} from "viem";
import { toAccount } from "viem/accounts";
import { httpRpc } from "../../services/escrow/chain/rpc.js";
import type { EvmSigner } from "../../services/signing/signers/signer.js";

export interface TestWallet {
  signer: EvmSigner;
  /** Each method that the page has called. */
  calls: string[];
  /** While set, the wallet is on this chain and will not leave it. */
  stuckOn?: number | undefined;
  /** While set, its owner declines to sign. */
  declines?: boolean;
}

/** Gives the page an EIP-1193 provider that signs with a real key, and sends to a real chain. */
export async function injectWallet(page: Page, signer: EvmSigner, rpcUrl: string): Promise<TestWallet> {
  const wallet: TestWallet = { signer, calls: [] };

  function answer(method: string, params: unknown[]): unknown {
    const account = accountOf(wallet.signer);
    if (method === "eth_requestAccounts") return [account.address];
    if (method === "eth_chainId" && wallet.stuckOn) return `0x${wallet.stuckOn.toString(16)}`;
    if (method === "wallet_switchEthereumChain") return null;
    if (method === "personal_sign") return account.signMessage({ message: { raw: params[0] as Hex } });
    if (method === "eth_signTypedData_v4") return account.signTypedData(JSON.parse(params[1] as string));
    if (method !== "eth_sendTransaction") return httpRpc(rpcUrl)(method, params);
    const { to, data } = params[0] as { to: Hex; data: Hex };
    return createWalletClient({ account, transport: http(rpcUrl) }).sendTransaction({ to, data, chain: null });
  }

  await page.exposeFunction("askWallet", async ({ method, params }: { method: string; params: unknown[] }) => {
    wallet.calls.push(method);
    if (wallet.declines && /sign|send/.test(method)) return { error: { code: 4001, message: "User rejected" } };
    return { result: await answer(method, params) };
  });
  await page.addInitScript(
    "window.ethereum = { request: (call) => askWallet(call).then(({ result, error }) => error ? Promise.reject(error) : result) }",
  );
  return wallet;
}

function accountOf(signer: EvmSigner) {
  const sign = async (digest: Hex): Promise<Hex> => `0x${await signer.signDigest(digest.slice(2))}`;
  return toAccount({
    address: signer.address as Hex,
    signMessage: ({ message }) => sign(hashMessage(message)),
    signTypedData: (data) => sign(hashTypedData(data)),
    signTransaction: async (unsigned) =>
      serializeTransaction(unsigned, parseSignature(await sign(keccak256(serializeTransaction(unsigned))))),
  });
}
