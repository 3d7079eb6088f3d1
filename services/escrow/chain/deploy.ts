import { encodeDeployData, encodeFunctionData, type Hex } from "viem";
import { Refusal } from "../../verdict/diagnostic.js";
import { parseAddress } from "../calls.js";
import type { LedgerKeys } from "../escrow.js";
import { fixbondEscrowAbi, fixbondEscrowBytecode } from "../generated/fixbond-escrow.js";
import { testTokenAbi, testTokenBytecode } from "../generated/test-token.js";
import type { Sender } from "../sender/sender.js";
import { explainRevert } from "./explain-revert.js";

export interface Deployment {
  readonly chainId: number;
  readonly contract: string;
  /** No log of the contract is older. If it is unknown, 0 serves, slowly. */
  readonly block: number;
}

/** Deploys the escrow for `token`, or with a new test token. A repeat under the same key deploys nothing more. */
export async function deployEscrow(
  sender: Sender,
  { settlementKey, keyAdmin, token }: LedgerKeys & { readonly token?: string | undefined },
  idempotencyKey: string,
): Promise<Deployment> {
  const keys = [parseAddress(settlementKey), parseAddress(keyAdmin)] as const;
  const held = token ?? (await create(sender, `deploy-token:${idempotencyKey}`, testTokenBytecode)).contract;
  const args = [parseAddress(held), ...keys] as const;
  const data = encodeDeployData({ abi: fixbondEscrowAbi, bytecode: fixbondEscrowBytecode, args });
  return create(sender, `deploy:${idempotencyKey}`, data);
}

/** Gives `account` some of a test token that `deployEscrow` made. Anyone may. */
export async function mintTestTokens(
  sender: Sender,
  { token, account, amount }: { readonly token: string; readonly account: string; readonly amount: bigint },
  idempotencyKey: string,
): Promise<void> {
  if (amount < 0n || amount >= 2n ** 128n) {
    throw new Refusal("AMOUNT_TOO_LARGE", "The test token mints less than 2^128 of its smallest units at a time.");
  }
  const data = encodeFunctionData({ abi: testTokenAbi, functionName: "mint", args: [parseAddress(account), amount] });
  await sender.send(`mint:${idempotencyKey}`, { to: parseAddress(token), data }).catch(explainRevert);
}

async function create(sender: Sender, key: string, data: Hex): Promise<Deployment> {
  const { created, block } = await sender.send(key, { to: null, data }).catch(explainRevert);
  if (!created) throw new Error("The receipt of a deployment names no contract.");
  return { chainId: sender.chain.chainId, contract: created, block };
}
