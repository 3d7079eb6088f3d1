import { randomUUID } from "node:crypto";
import { type Address, encodeFunctionData, erc20Abi as abi, type Hex } from "viem";
import { formatAmount } from "../amounts.js";
import type { Ledger } from "../escrow.js";
import { EscrowRefusal } from "../refusals.js";
import type { Mined } from "../sender/outbox.js";
import type { Sender } from "../sender/sender.js";
import { toHex } from "./encode-call.js";
import { brokeRule } from "./explain-revert.js";
import { contractReader } from "./read-contract.js";

/** Sends a call that takes `cost` from the wallet, having approved exactly that. */
export function sendWithTokens(
  sender: Sender,
  token: Ledger["token"],
  key: string,
  call: { readonly to: Address; readonly data: Hex },
  cost: bigint,
): Promise<Mined> {
  const read = contractReader(sender.chain, abi, toHex(token.address));
  const approve = (amount: bigint): Promise<Mined> => {
    const data = encodeFunctionData({ abi, functionName: "approve", args: [call.to, amount] });
    // The allowance itself says whether an approval is needed, so a repeat must not find this one by its key.
    return sender.send(`approve:${randomUUID()}`, { to: toHex(token.address), data });
  };

  // A wallet has one allowance, which a second call would overwrite, and an unfinished one might use.
  return sender.reserve(async () => {
    await sender.resume();
    if (await sender.knows(key)) return sender.send(key, call);
    // The contract takes tokens last, so a broken rule shows before any approval is paid for.
    await sender.estimate(call).catch((error: unknown) => {
      if (brokeRule(error)) throw error;
    });
    const balance = await read("latest", "balanceOf", [sender.address]);
    if (balance < cost) {
      const [has, needs] = [balance, cost].map((amount) => `${formatAmount(amount, token)} ${token.symbol}`);
      throw new EscrowRefusal("INSUFFICIENT_TOKENS", `it has ${has}, and this takes ${needs}`);
    }
    const allowance = await read("latest", "allowance", [sender.address, call.to]);
    if (allowance !== cost) {
      // Some tokens change an allowance only from or to zero.
      if (allowance !== 0n) await approve(0n);
      await approve(cost);
    }
    return sender.send(key, call);
  });
}
