import { type Address, type Hex, numberToHex } from "viem";
import type { Chain } from "../chain/connect-chain.js";
import type { Ending, OutboxEntry } from "./outbox.js";

/** What has become of a transaction: its ending once that is confirmed, "mined" until then, or "absent". */
export async function findEnding(
  chain: Chain,
  from: Address,
  entry: OutboxEntry,
): Promise<Ending | "mined" | "absent"> {
  // The nonce is read before the receipts, or a transaction mined between the two would look displaced.
  const confirmed = await chain.confirmed();
  const used = Number(await chain.request("eth_getTransactionCount", [from, numberToHex(confirmed.number)]));

  for (const { hash } of entry.attempts.toReversed()) {
    const receipt = await chain.request("eth_getTransactionReceipt", [hash]);
    if (!receipt?.blockNumber) continue;
    const block = BigInt(receipt.blockNumber);
    if (block > confirmed.number) return "mined";
    // After a reorganisation, a node may still serve the receipt from the abandoned block.
    if ((await chain.block(block)).hash !== receipt.blockHash) continue;
    if (receipt.status !== "0x1") return { status: "reverted" };
    const created = (receipt.contractAddress?.toLowerCase() ?? null) as Hex | null;
    const logs = receipt.logs.map(({ address, topics, data, logIndex }) => {
      return { address, topics, data, logIndex, transactionHash: hash };
    });
    return { status: "done", transaction: hash, block: Number(block), blockHash: receipt.blockHash, created, logs };
  }
  return used > entry.nonce ? { status: "displaced" } : "absent";
}

/**
 * A finished entry as the chain has it now, for a call that is being repeated. A deep reorganisation may have undone
 * it, or a node that was behind may have hidden its receipt, and then the repeat would be lost or be a second send.
 */
export async function reconsider(chain: Chain, from: Address, entry: OutboxEntry): Promise<OutboxEntry> {
  const { ending } = entry;
  if (!ending) return entry;
  if (ending.status === "done" && ending.block <= (await chain.block("latest")).number) {
    if ((await chain.block(BigInt(ending.block))).hash === ending.blockHash) return entry;
  }
  const found = await findEnding(chain, from, entry);
  const proven = typeof found === "object" && (found.status !== "displaced" || ending.status !== "done");
  return { ...entry, ending: proven ? found : null };
}
