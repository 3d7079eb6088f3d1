// Loaded only when a transaction is to be sent, since it brings viem and the contract's ABI.
import { encodeFunctionData, erc20Abi, type Hex } from "viem";
import type { Terms } from "../../../verifier-js/format/terms.js";
import type { ServiceView } from "../../client/index.js";
import { type Call, parseCall } from "../../escrow/calls.js";
import { encodeCall, toHex } from "../../escrow/chain/encode-call.js";
import { allowedNetwork } from "../../escrow/chain/networks.js";
import { EscrowRefusal } from "../../escrow/refusals.js";
import type { Say } from "../ui/action.js";
import { money } from "../words/quantities.js";
import { openWallet, requireChain } from "./wallet.js";

/** Sends a call to the escrow from the browser's wallet, having approved exactly its cost. A job is given by its terms. */
export async function sendCall(ledger: ServiceView["ledger"], from: string, call: Call, say: Say): Promise<void> {
  const { pollMs } = allowedNetwork(ledger.chainId);
  const { data, cost } = await encodeCall(parseCall(ledger, call, call.type), (job) => Promise.resolve(job as Terms));
  say("Waiting for your wallet…");
  const wallet = await openWallet(from);
  await requireChain(wallet, ledger.chainId);
  const [owner, escrow, token] = [toHex(from), toHex(ledger.contract), toHex(ledger.token.address)];

  const read = async (input: Hex): Promise<bigint> =>
    BigInt((await wallet.ask("eth_call", { to: token, data: input }, "latest")) as string);
  const send = async (step: string, to: Hex, input: Hex): Promise<void> => {
    // The reader can change networks between two transactions.
    await requireChain(wallet, ledger.chainId);
    say(step);
    const hash = await wallet.ask("eth_sendTransaction", {
      from,
      to,
      data: input,
      chainId: `0x${ledger.chainId.toString(16)}`,
    });
    say("Waiting for the transaction. If you replaced it in your wallet, reload this page.");
    for (;;) {
      const receipt = (await wallet.ask("eth_getTransactionReceipt", hash)) as { status: string } | null;
      if (receipt && Number(receipt.status) === 1) return;
      if (receipt) throw new EscrowRefusal("REVERTED", `transaction ${String(hash)}`);
      await new Promise((resolve) => setTimeout(resolve, pollMs));
    }
  };

  if (cost > 0n) {
    const [abi, needed] = [erc20Abi, money(cost, ledger.token)];
    const balance = await read(encodeFunctionData({ abi, functionName: "balanceOf", args: [owner] }));
    if (balance < cost)
      throw new EscrowRefusal(
        "INSUFFICIENT_TOKENS",
        `it has ${money(balance, ledger.token)}, and this takes ${needed}`,
      );
    const allowance = await read(encodeFunctionData({ abi, functionName: "allowance", args: [owner, escrow] }));
    const approval = (amount: bigint): Hex =>
      encodeFunctionData({ abi, functionName: "approve", args: [escrow, amount] });
    if (allowance < cost) {
      // Some tokens change an allowance only from or to zero.
      if (allowance > 0n) await send("In your wallet, clear the earlier approval.", token, approval(0n));
      await send(`In your wallet, let the escrow take ${needed}.`, token, approval(cost));
    }
  }
  await send(`In your wallet, confirm the call to ${call.type}.`, escrow, data);
}
