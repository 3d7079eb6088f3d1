import { keccak256, parseSignature, serializeTransaction } from "viem";
import type { EvmSigner } from "../../signing/signers/signer.js";
import type { Chain } from "../chain/connect-chain.js";
import type { Fees } from "./fees.js";
import type { Attempt, OutboxEntry } from "./outbox.js";

/** The chain id is signed too, so the result is worthless on any chain but the one that was allowed. */
export async function signAttempt(
  { chainId }: Chain,
  wallet: EvmSigner,
  { nonce, to, data, gas }: Omit<OutboxEntry, "attempts">,
  { maxFee, tip }: Fees,
): Promise<Attempt> {
  const fees = { gas: BigInt(gas), maxFeePerGas: maxFee, maxPriorityFeePerGas: tip };
  const transaction = { type: "eip1559", chainId, nonce, to, data, ...fees } as const;
  const signature = await wallet.signDigest(keccak256(serializeTransaction(transaction)).slice(2));
  const raw = serializeTransaction(transaction, parseSignature(`0x${signature}`));
  return { hash: keccak256(raw), raw, maxFee: `${maxFee}`, tip: `${tip}`, signedAt: Date.now() };
}
