import { erc20Abi } from "viem";
import { HostError } from "../../../sandbox/host-error.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { parseAddress } from "../calls.js";
import type { Ledger } from "../escrow.js";
import { fixbondEscrowAbi } from "../generated/fixbond-escrow.js";
import { type Chain, explainRefusal } from "./connect-chain.js";
import type { Deployment } from "./deploy.js";
import { contractReader } from "./read-contract.js";
import { RpcRefusal } from "./rpc.js";

/** Requires that the deployment is on this chain and says that it is an escrow, and reads its token. */
export async function readLedger(chain: Chain, { chainId, contract }: Deployment): Promise<Ledger> {
  if (chainId !== chain.chainId) {
    const message = `The contract is on chain ${chainId}, but the RPC URL leads to ${chain.name} (${chain.chainId}).`;
    throw new Refusal("WRONG_CHAIN", message);
  }
  const read = contractReader(chain, fixbondEscrowAbi, parseAddress(contract));
  try {
    const [, name, version] = await read("latest", "eip712Domain", []);
    if (name === "fixbond" && version === "1") {
      const address = await read("latest", "token", []);
      const readToken = contractReader(chain, erc20Abi, address);
      const [symbol, decimals] = await Promise.all([
        readToken("latest", "symbol", []),
        readToken("latest", "decimals", []),
      ]);
      const token = { address: address.toLowerCase(), symbol: symbol.slice(0, 32), decimals };
      return { kind: "chain", name: chain.name, chainId, contract, token };
    }
  } catch (error) {
    if (error instanceof HostError || (error instanceof Error && error.name === "AbortError")) throw error;
    if (error instanceof RpcRefusal && !/revert/i.test(error.message)) explainRefusal(error);
  }
  throw new Refusal("NOT_AN_ESCROW", `${contract} on ${chain.name} is not a fixbond escrow for an ERC-20 token.`, {
    hint: "Check the contract's address, and the RPC URL.",
  });
}
