import { setTimeout as sleep } from "node:timers/promises";
import { formatBlock, type Hex, numberToHex, type PublicRpcSchema } from "viem";
import { HostError } from "../../../sandbox/host-error.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { allowedNetwork, LOCAL_CHAIN_ID, type Network } from "./networks.js";
import { httpRpc, isUnreachable, type Rpc, RpcRefusal, unreachable } from "./rpc.js";

export interface ChainOptions {
  readonly confirmations?: number;
  readonly pollMs?: number;
  /** How long one request is tried again while the endpoint does not answer. */
  readonly outageMs?: number;
  /** Ends every wait. What was sent stays in the outbox. */
  readonly signal?: AbortSignal;
}

export interface Block {
  readonly number: bigint;
  readonly hash: Hex;
  /** Unix seconds. */
  readonly time: number;
  readonly baseFee: bigint;
}

type Method = PublicRpcSchema[number]["Method"];
type Schema<M extends Method> = Extract<PublicRpcSchema[number], { Method: M }>;

/** A connection to an allowed chain. Only `connectChain` makes one, and nothing can be signed without it. */
export interface Chain extends Network {
  /** Tells chains apart, local ones too, which all have one chain id. */
  readonly identity: string;
  /** A node that mines on demand has no recent block when idle, and only its pending block has the present time. */
  readonly present: "latest" | "pending";
  request<M extends Method>(method: M, params?: Schema<M>["Parameters"]): Promise<Schema<M>["ReturnType"]>;
  block(which: bigint | "latest" | "pending"): Promise<Block>;
  /** The newest block that has enough confirmations. */
  confirmed(): Promise<Block>;
  pause(): Promise<void>;
}

export async function connectChain(endpoint: string | Rpc, options: ChainOptions = {}): Promise<Chain> {
  const { outageMs = 60_000, signal } = options;
  if (
    options.confirmations !== undefined &&
    !(Number.isSafeInteger(options.confirmations) && options.confirmations > 0)
  ) {
    throw new Refusal("CONFIRMATIONS_INVALID", "The number of confirmations must be a whole number, 1 or more.");
  }
  const rpc = typeof endpoint === "string" ? httpRpc(endpoint) : endpoint;
  const request = ((method, params) => persist(() => rpc(method, params), outageMs, signal)) as Chain["request"];
  const block: Chain["block"] = (which) => persist(() => readBlock(rpc, which), outageMs, signal);

  // A mistyped URL should not take a minute to report.
  const firstMs = typeof endpoint === "string" ? Math.min(outageMs, 3000) : outageMs;
  const chainId = await persist(() => rpc("eth_chainId"), firstMs, signal).catch(explainRefusal);
  const network = allowedNetwork(Number(chainId));
  const { confirmations = network.confirmations, pollMs = network.pollMs } = options;
  const local = network.chainId === LOCAL_CHAIN_ID;
  return {
    ...network,
    confirmations,
    pollMs,
    identity: local ? `${network.chainId}-${(await block(0n)).hash.slice(2, 18)}` : `${network.chainId}`,
    present: local ? "pending" : "latest",
    request,
    block,
    async confirmed() {
      const head = await block("latest");
      const number = head.number - BigInt(confirmations - 1);
      return confirmations === 1 ? head : block(number < 0n ? 0n : number);
    },
    pause: () => sleep(pollMs, undefined, { signal }),
  };
}

/** For an answer that the caller has no use for: it is the endpoint's fault, and not fixbond's. */
export function explainRefusal(error: unknown): never {
  if (!(error instanceof RpcRefusal)) throw error;
  const hint = "Try again, or use another provider.";
  throw new HostError("RPC_REFUSED", `The chain's RPC endpoint refused a request: ${error.message}`, hint);
}

async function readBlock(rpc: Rpc, which: bigint | "latest" | "pending"): Promise<Block> {
  const found = await rpc("eth_getBlockByNumber", [typeof which === "bigint" ? numberToHex(which) : which, false]);
  // Behind a load balancer, one node may lack a block that another has just announced.
  if (!found) throw unreachable(`it does not have block ${which}`);
  const { number, hash, timestamp, baseFeePerGas } = formatBlock(found);
  return { number: number ?? 0n, hash: hash ?? "0x", time: Number(timestamp), baseFee: baseFeePerGas ?? 0n };
}

async function persist<T>(attempt: () => Promise<T>, outageMs: number, signal: AbortSignal | undefined): Promise<T> {
  const end = performance.now() + outageMs;
  for (let pause = 50; ; pause = Math.min(pause * 2, 4000)) {
    signal?.throwIfAborted();
    try {
      return await attempt();
    } catch (error) {
      if (!isUnreachable(error) || performance.now() >= end) throw error;
    }
    await sleep(Math.max(0, Math.min(pause, end - performance.now())), undefined, { signal });
  }
}
