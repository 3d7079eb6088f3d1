import {
  type Abi,
  type Address,
  type ContractFunctionArgs,
  type ContractFunctionName,
  type ContractFunctionReturnType,
  decodeFunctionResult,
  encodeFunctionData,
  numberToHex,
} from "viem";
import type { Block, Chain } from "./connect-chain.js";

export type ReadContract<A extends Abi> = <Name extends ContractFunctionName<A, "view" | "pure">>(
  at: Block | "latest",
  name: Name,
  args: ContractFunctionArgs<A, "view" | "pure", Name>,
) => Promise<ContractFunctionReturnType<A, "view" | "pure", Name>>;

/** viem's own `readContract` would wrap the connection's errors, and so hide their codes. */
export function contractReader<A extends Abi>(chain: Chain, typed: A, to: Address): ReadContract<A> {
  const abi: Abi = typed;
  return async (at, name, args) => {
    const functionName: string = name;
    const data = encodeFunctionData({ abi, functionName, args: args as readonly unknown[] });
    const result = await chain.request("eth_call", [{ to, data }, at === "latest" ? at : numberToHex(at.number)]);
    return decodeFunctionResult({ abi, functionName, data: result }) as never;
  };
}
