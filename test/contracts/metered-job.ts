import { type Abi, type Address, createTestClient, type Hex, http, keccak256, toHex } from "viem";
import { publicActions, walletActions } from "viem";
import { type PrivateKeyAccount, privateKeyToAccount } from "viem/accounts";
import { foundry } from "viem/chains";
import { fixbondEscrowAbi, fixbondEscrowBytecode } from "../../services/escrow/generated/fixbond-escrow.js";
import { testTokenAbi, testTokenBytecode } from "../../services/escrow/generated/test-token.js";

const BURN = "0x000000000000000000000000000000000000dEaD";
const word = (text: string): Hex => keccak256(toHex(text));
const wallet = (name: string): PrivateKeyAccount => privateKeyToAccount(word(name));
const members = (list: string) =>
  list.split(",").map((pair) => ({ type: pair.split(" ")[0]!, name: pair.split(" ")[1]! }));

export const [client, agent] = [wallet("client"), wallet("agent")];
const [service, reviewer] = [wallet("service"), wallet("reviewer")];
const types = {
  Terms: members(
    "bytes32 salt,bytes32 task,address client,address reviewer,bytes32 invited,address token,uint256 bounty," +
      "uint256 deposit,uint256 bond,uint64 fundBy,uint32 claimWindow,uint32 submitWindow,uint32 verdictWindow," +
      "uint32 disputeWindow,uint32 reviewWindow,uint8 isolation",
  ),
  Verdict: members("bytes32 job,bytes32 patch,address payee,uint8 verdict,bytes32 receipt"),
  Freeze: members("bytes32 job,bytes32 receipt"),
  Decision: members("bytes32 job,bytes32 receipt,uint8 outcome,bytes32 reason"),
};

export type MeteredJob = Awaited<ReturnType<typeof meteredJob>>;

/**
 * Deploys the shipped bytecode and funds its first job, which is the dearest because every balance starts at zero.
 * Each step is a real transaction, signed by viem and not by fixbond, whose gas goes into `spent`.
 */
export async function meteredJob(url: string) {
  const chain = createTestClient({ mode: "anvil", chain: foundry, transport: http(url, { timeout: 120_000 }) })
    .extend(publicActions)
    .extend(walletActions);
  for (const { address } of [client, agent, service]) await chain.setBalance({ address, value: 10n ** 20n });
  const spent: { call: string; gas: number }[] = [];

  async function mined(call: string, sent: Promise<Hex>): Promise<Address> {
    const hash = await sent;
    await chain.mine({ blocks: 1 });
    const receipt = await chain.getTransactionReceipt({ hash });
    if (receipt.status !== "success") throw new Error(`${call} reverted`);
    spent.push({ call, gas: Number(receipt.gasUsed) });
    return receipt.contractAddress!;
  }
  const deploy = (name: string, abi: Abi, bytecode: Hex, args: unknown[]) =>
    mined(`deploy ${name}`, chain.deployContract({ account: service, abi, bytecode, args, gas: 5_000_000n }));
  const token = await deploy("token", testTokenAbi, testTokenBytecode, []);
  const escrow = await deploy("escrow", fixbondEscrowAbi, fixbondEscrowBytecode, [
    token,
    service.address,
    service.address,
  ]);

  function send(account: PrivateKeyAccount, functionName: string, ...args: unknown[]) {
    const onToken = functionName === "mint" || functionName === "approve";
    const [address, abi]: [Address, Abi] = onToken ? [token, testTokenAbi] : [escrow, fixbondEscrowAbi];
    const call = args[0] === BURN ? "withdraw for the burn address" : functionName;
    return mined(call, chain.writeContract({ account, address, abi, functionName, args, gas: 500_000n }));
  }
  async function pay(account: PrivateKeyAccount, amount: bigint, functionName: string, ...args: unknown[]) {
    await send(account, "mint", account.address, amount);
    await send(account, "approve", escrow, amount);
    await send(account, functionName, ...args);
  }
  const domain = { name: "fixbond", version: "1", chainId: foundry.id, verifyingContract: escrow };
  const sign = (account: PrivateKeyAccount, primaryType: keyof typeof types, message: Record<string, unknown>) =>
    account.signTypedData({ domain, types, primaryType, message });

  const terms = {
    ...{ salt: word("salt"), task: word("task"), invited: toHex(0, { size: 32 }), token, fundBy: 4_000_000_000n },
    ...{ client: client.address, reviewer: reviewer.address, bounty: 500_000_000n, deposit: 25_000_000n },
    ...{ bond: 50_000_000n, claimWindow: 604_800, submitWindow: 86_400, verdictWindow: 86_400 },
    ...{ disputeWindow: 259_200, reviewWindow: 604_800, isolation: 2 },
  };
  const read = { address: escrow, abi: fixbondEscrowAbi } as const;
  const job = await chain.readContract({ ...read, functionName: "jobId", args: [terms] });
  const signed = { job, patch: word("patch"), payee: agent.address, receipt: word("receipt"), reason: word("reason") };
  await pay(client, terms.bounty, "fund", terms, await sign(service, "Terms", terms));

  return {
    spent,
    async replaceKey() {
      await send(service, "rotateKey", wallet("next").address);
      await send(service, "revokeKey", service.address);
    },
    cancel: () => send(client, "cancel", terms),
    async judge(verdict: number) {
      await pay(agent, terms.deposit, "claim", terms, []);
      await send(agent, "submit", terms, signed.patch);
      const signature = await sign(service, "Verdict", { ...signed, verdict });
      await send(service, "postVerdict", terms, verdict, signed.receipt, signature);
    },
    dispute: (party: PrivateKeyAccount) => pay(party, terms.bond, "dispute", terms),
    freeze: async () => send(service, "freeze", terms, await sign(service, "Freeze", signed)),
    decide: async (outcome: number) =>
      send(service, "decide", terms, outcome, signed.reason, await sign(reviewer, "Decision", { ...signed, outcome })),
    async settle() {
      await chain.increaseTime({ seconds: terms.reviewWindow });
      await send(service, "settle", terms);
    },
    /** Withdraws every credit, the burn address's too, and returns what the escrow still holds. */
    async withdrawAll() {
      for (const account of [client.address, agent.address, BURN] as const) {
        const credit = await chain.readContract({ ...read, functionName: "creditOf", args: [account] });
        if (credit > 0n) await send(service, "withdraw", account);
      }
      return chain.readContract({ address: token, abi: testTokenAbi, functionName: "balanceOf", args: [escrow] });
    },
  };
}
